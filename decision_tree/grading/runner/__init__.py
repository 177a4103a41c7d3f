"""Runs in the student's process. It imports nothing of the project but itself and the kit."""
