"""Step 5: nbgrader's gradebook, and our tables inside it."""
