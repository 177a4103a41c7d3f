"""Step 4: run the tests in the grader, against stand-ins for the student's functions."""

from .judged import judge

__all__ = ["judge"]
