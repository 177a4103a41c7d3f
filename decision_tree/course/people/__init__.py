"""Who is in the class, and whose row of a sheet each mark belongs in."""
