"""The nbgrader settings that plug us in. A course's nbgrader_config.py calls `plug_in`."""

import contextlib
import copy
import logging
import os
import sysconfig
from pathlib import Path
from typing import Any

from nbgrader.apps.baseapp import NbGrader
from traitlets.config import Config

from ..grading import shortcuts  # noqa: F401
from ..grading.config_guard import CONFIG
from ..grading.errors import CannotGrade
from ..grading.files import importable
from ..grading.gradebook import location  # noqa: F401

# Classes are named as strings, so that nbgrader stops if it cannot import one. Courses made by
# release 0.1.0 hold a copy of these names, which therefore cannot change.
ESSENTIAL: dict[str, Any] = {
    "Autograde.exporter_class": "decision_tree.grading.autograde.SubmissionExporter",
    "Autograde.sanitize_preprocessors": ["decision_tree.grading.autograde.Repair"],
    "Autograde.autograde_preprocessors": [
        "decision_tree.grading.autograde.RunAndJudge",
        "decision_tree.grading.autograde.Record",
    ],
    "GenerateAssignment.exporter_class": "decision_tree.grading.release.RehearsingExporter",
    "GenerateAssignment.preprocessors": [
        "nbgrader.preprocessors.IncludeHeaderFooter",
        "nbgrader.preprocessors.InstantiateTests",
        "nbgrader.preprocessors.LockCells",
        "nbgrader.preprocessors.ClearOutput",
        "decision_tree.grading.release.KeepSolutions",
        "nbgrader.preprocessors.ClearSolutions",
        "decision_tree.grading.release.ClearUnusedPictures",
        "nbgrader.preprocessors.CheckCellMetadata",
        "nbgrader.preprocessors.ComputeChecksums",
        "decision_tree.grading.release.KeepHiddenTests",
        "nbgrader.preprocessors.ClearHiddenTests",
        "nbgrader.preprocessors.ClearMarkScheme",
        "decision_tree.grading.release.ClearUnusedPictures",
        "nbgrader.preprocessors.ComputeChecksums",
        "nbgrader.preprocessors.CheckCellMetadata",
        "decision_tree.grading.release.RefuseLeaks",
        "decision_tree.grading.release.CompileMistakes",
        "decision_tree.grading.release.AddKit",
        "decision_tree.grading.release.SaveMaster",
    ],
}
OPTIONAL: dict[str, Any] = {
    "GenerateFeedback.exporter_class": "decision_tree.grading.feedback.FeedbackExporter",
    "GenerateFeedback.preprocessors": [],
    "GenerateSolution.exporter_class": "decision_tree.grading.solution.SolutionExporter",
    "GenerateSolution.preprocessors": ["nbgrader.preprocessors.Execute"],
    "ExportApp.plugin_class": "decision_tree.course.export.SafeCsvExport",
    "ExchangeFactory.release_feedback": "decision_tree.course.exchange.ReleaseFeedback",
    # nbgrader would take any existing output folder, however stale, for finished work.
    "BaseConverter.force": True,
}


def plug_in(c: Config) -> None:
    for setting, value in (ESSENTIAL | OPTIONAL).items():
        section, name = setting.split(".")
        c[section][name] = copy.copy(value)
    # nbgrader runs `alembic` by name, which fails unless the environment is activated.
    scripts = sysconfig.get_path("scripts")
    if scripts not in os.environ.get("PATH", "").split(os.pathsep):
        os.environ["PATH"] = scripts + os.pathsep + os.environ.get("PATH", "")


def load_config(root: Path) -> NbGrader:
    """The settings that nbgrader's own commands would have in `root`."""
    app = NbGrader(log_level=logging.ERROR)
    app.raise_config_file_errors = True
    try:
        with contextlib.chdir(root), importable(root):
            app.load_config_file()
    except Exception as error:
        raise CannotGrade(f"{CONFIG} cannot be loaded: {type(error).__name__}: {error}") from None
    return app


def value_of(config: dict, setting: str) -> Any:
    section, name = setting.split(".")
    return config.get(section, {}).get(name)


def unplugged(config: dict) -> list[str]:
    """The settings that lack steps of ours. A list may have further steps."""

    def holds(given: Any, ours: Any) -> bool:
        if isinstance(ours, list) and isinstance(given, list):
            return all(step in given for step in ours if step.startswith("decision_tree."))
        return given == ours

    return [name for name, ours in ESSENTIAL.items() if not holds(value_of(config, name), ours)]
