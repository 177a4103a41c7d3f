"""Step 5: nbgrader's gradebook, and our two tables inside it."""

from .origins import Origin
from .records import Mark, SubmissionRecord
from .results import Result
from .store import Store

__all__ = ["Store", "Mark", "Origin", "Result", "SubmissionRecord"]
