"""Read a submission's files within the limits."""

import os
import stat
from pathlib import Path, PurePosixPath

from ..errors import NotGraded
from ..files import Files
from ..settings import MEGABYTE, Grading

IGNORED_FOLDERS = {"__pycache__", "__MACOSX", "feedback", "venv"}
DEEPEST_FOLDER = 12


class Allowance:
    """What is left of the limits on one submission."""

    def __init__(self, settings: Grading) -> None:
        self.settings, self.size, self.count = settings, 0, 0

    def spend(self, name: str, size: int) -> None:
        limits = self.settings
        if size > limits.file_mb * MEGABYTE:
            raise NotGraded(f"{name} is larger than {limits.file_mb} MB (Grading.file_mb).")
        self.size, self.count = self.size + size, self.count + 1
        if self.size > limits.archive_mb * MEGABYTE:
            raise NotGraded(f"With {name}, it is over {limits.archive_mb} MB (Grading.archive_mb).")
        if self.count > limits.files:
            raise NotGraded(f"It has more than {limits.files} files (Grading.files).")
        if name.count("/") > DEEPEST_FOLDER:
            raise NotGraded(f"{name} is more than {DEEPEST_FOLDER} folders deep.")


def read_folder(folder: Path, settings: Grading) -> Files:
    files, allowance, pending = {}, Allowance(settings), [(folder, "")]
    if folder.is_symlink() or folder.parent.is_symlink():
        raise NotGraded("Its folder is a symlink, and symlinks are not followed.")
    while pending:
        path, prefix = pending.pop()
        for entry in sorted(os.scandir(path), key=lambda entry: entry.name):
            name = prefix + entry.name
            if entry.is_dir(follow_symlinks=False):
                if not is_ignored(f"{name}/"):
                    allowance.spend(f"{name}/", 0)
                    pending.append((Path(entry), f"{name}/"))
            elif entry.is_symlink() or not is_ignored(name):
                files[name] = read_file(Path(entry), name, allowance)
    return files


def read_file(path: Path, name: str, allowance: Allowance) -> bytes:
    status = path.lstat()
    if not stat.S_ISREG(status.st_mode):
        raise NotGraded(f"{name} is a symlink or a special file, and is not followed.")
    allowance.spend(name, status.st_size)
    return path.read_bytes()


def is_ignored(name: str) -> bool:
    *folders, file = name.split("/")
    hidden = any(folder.startswith(".") or folder in IGNORED_FOLDERS for folder in folders)
    # The grader brings its own kit. But a student may have given that name to a folder of work.
    kit = (
        "decision_tree" in folders
        and file.endswith((".py", ".csv", ".md", ".json"))
        and ".ipynb" not in file
    )
    return hidden or kit or file.startswith("._") or PurePosixPath(file).suffix == ".partial"
