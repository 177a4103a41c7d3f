"""The settings under `c.Grading` in nbgrader_config.py. docs/settings.md explains them."""

import os
import sys
from typing import Any

from traitlets import Bool, Float, Int, List, Unicode, default
from traitlets.config import Configurable

MEGABYTE = 2**20


class Grading(Configurable):
    check_seconds = Float(10, min=0.1).tag(config=True)
    cell_seconds = Float(min=0.1).tag(config=True)
    submission_seconds = Float(300, min=1).tag(config=True)
    memory_mb = Int(2048, min=256).tag(config=True)
    processes = Int(32, min=1).tag(config=True)
    output_kb = Int(2048, min=1, max=8192).tag(config=True)
    file_mb = Int(100, min=1).tag(config=True)
    archive_mb = Int(200, min=1).tag(config=True)
    files = Int(2000, min=1).tag(config=True)
    forbidden_libraries = List(Unicode()).tag(config=True)
    readable_folders = List(Unicode()).tag(config=True)
    forbidden_folders = List(Unicode()).tag(config=True)
    time_zone = Unicode("").tag(config=True)
    late_share_per_day = Float(0, min=0, max=1).tag(config=True)
    late_grace_minutes = Float(0, min=0).tag(config=True)
    late_cap = Float(1, min=0, max=1).tag(config=True)
    earlier_courses = List(Unicode()).tag(config=True)
    allow_unconfined = Bool(False).tag(config=True)
    fork = Bool(True).tag(config=True)
    workers = Int(0, min=0).tag(config=True)

    @default("cell_seconds")
    def _as_long_as_nbgrader_allows(self) -> float:
        timeout = self._of_nbgraders_kernel("timeout", 30)
        return timeout if timeout and timeout > 0 else self.submission_seconds

    @property
    def skip_tag(self) -> str:
        return self._of_nbgraders_kernel("skip_cells_with_tag", "skip-execution")

    def _of_nbgraders_kernel(self, name: str, default: Any) -> Any:
        return self.config.Execute.get(name, self.config.ExecutePreprocessor.get(name, default))

    @property
    def forks(self) -> bool:
        """macOS has `fork`, but its system libraries are not safe to use after one."""
        return self.fork and sys.platform == "linux" and hasattr(os, "fork")

    def affecting_marks(self) -> dict[str, object]:
        ignored = {"allow_unconfined", "earlier_courses", "fork", "time_zone", "workers"}
        ignored |= {"late_share_per_day", "late_grace_minutes", "late_cap"}
        own = {
            name: getattr(self, name) for name in sorted({*self.trait_names(config=True)} - ignored)
        }
        ignoring = sorted(self.config.IgnorePattern.items())
        return own | {
            "nbgrader's": [
                self.skip_tag,
                ignoring,
                self.config.Autograde.get("exclude_overwriting"),
            ]
        }
