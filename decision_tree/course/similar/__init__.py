"""Pairs of submissions that share what is rare in the class. Nothing here touches a mark."""
