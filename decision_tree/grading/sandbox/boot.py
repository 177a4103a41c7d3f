"""The script that starts a runner, in which `decision_tree` is the student's kit and no more."""

import contextlib
import functools
import gc
import importlib
import importlib.util
import json
import sys
from pathlib import Path
from types import ModuleType


def load(name: str, file: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(name, file)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


if __name__ == "__main__":
    options, grading = json.loads(Path(sys.argv.pop()).read_text()), Path(__file__).parents[1]
    gc.disable()  # Until a run starts. Imports leave little garbage.
    sys.path[:] = options["path"]
    load("decision_tree", (kit := Path("kit").resolve()) / "__init__.py")
    load("_runner", grading / "runner/__init__.py")
    load("_sandbox", grading / "sandbox/__init__.py")
    enter = importlib.import_module("_sandbox.confine").enter
    with contextlib.suppress(Exception):  # If it fails, so will each way, with the reason.
        importlib.import_module("_sandbox.system_calls").compiled_filter()
    confine = functools.partial(enter, str(kit))
    importlib.import_module("_runner.main").main(options, confine)
