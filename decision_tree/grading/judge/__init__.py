"""Steps 3 and 4: run the student's cells, and decide what each graded cell earned."""
