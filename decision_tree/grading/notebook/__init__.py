"""What every step reads: cells, the instructor's master notebook, and verdicts."""
