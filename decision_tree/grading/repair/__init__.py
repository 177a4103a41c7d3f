"""Step 2: restore the instructor's cells, and keep all of the student's work."""
