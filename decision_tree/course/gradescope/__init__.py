"""Gradescope: `bundle` writes the zip, and `run` grades one submission inside it."""
