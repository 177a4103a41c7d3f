"""Marking by hand, a question at a time: on a page in Jupyter, or in a file."""
