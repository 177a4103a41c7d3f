"""Errors that a student's process reports. Only the message is the student's to choose."""

import builtins
import re
from typing import Any

from ..errors import NotGraded
from ..notebook.sanitize import without_paths
from ..settings import Grading

NEVER_INSTALLED = ("decision_tree", "google")


class ReportedErrors:
    def __init__(self, students_code: list[str], settings: Grading) -> None:
        self.lines = {line.strip() for source in students_code for line in source.split("\n")}
        self.words = {word for line in self.lines for word in re.findall(r"\w+", line)}
        self.excused = (*NEVER_INSTALLED, *settings.forbidden_libraries)

    def rebuild(self, error: dict[str, Any]) -> Exception:
        """A like error. Its kind and its line cannot carry a hidden input into feedback."""
        family = getattr(builtins, str(error.get("family")), None)
        if not (isinstance(family, type) and issubclass(family, BaseException)):
            family = Exception
        ordinary = issubclass(family, Exception) and not issubclass(family, BaseExceptionGroup)
        methods = {"__init__": Exception.__init__, "__str__": Exception.__str__}
        kind = type(family.__name__, (family if ordinary else Exception,), methods)
        rebuilt = kind(without_paths(str(error.get("evalue"))[:2000]))
        function, line = str(error.get("function")), str(error.get("line"))
        rebuilt.student_line = (
            function if function in self.words else "your code",
            line if line in self.lines else "",
        )
        return rebuilt

    def require_library(self, library: Any, needed_by: str = "An answer") -> None:
        """If `library` names one that was found missing, no fair mark can be given."""
        name = str(library or "").partition(".")[0]
        if name.isidentifier() and name not in self.excused:
            raise NotGraded(
                f"{needed_by} needs the library {name[:60]}, which the grader lacks. Install it or, "
                "to mark the work as it stands, list it in Grading.forbidden_libraries."
            )
