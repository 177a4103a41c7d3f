"""Take in downloads, keep every attempt, and say which one counts."""
