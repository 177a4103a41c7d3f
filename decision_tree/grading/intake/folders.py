"""Read a submission's files, and the archives among them, within the limits."""

import io
import os
import stat
import zipfile
import zlib
from pathlib import Path, PurePosixPath, PureWindowsPath

from ..errors import NotGraded
from ..files import Files
from ..settings import MEGABYTE, Grading

IGNORED_FOLDERS = {"__pycache__", "__MACOSX", "feedback", "venv"}
DEEPEST_FOLDER, DEEPEST_ARCHIVE = 12, 2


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


def unpacked(files: Files, allowance: Allowance, level: int = 0) -> Files:
    """`files`, with each zip archive replaced by a folder of the same name."""
    result = {}
    for name, content in files.items():
        if not (name.lower().endswith(".zip") and zipfile.is_zipfile(io.BytesIO(content))):
            result[name] = content
        elif level == DEEPEST_ARCHIVE:
            raise NotGraded(f"{name} has archives nested more than {DEEPEST_ARCHIVE} deep.")
        else:
            result |= unpacked(_read_archive(name, content, allowance), allowance, level + 1)
    return result


def _read_archive(name: str, content: bytes, allowance: Allowance) -> Files:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            paths = {
                f"{name}/{member_path(m)}": m for m in members if not is_ignored(member_path(m))
            }
            return {path: read_member(archive, member, allowance) for path, member in paths.items()}
    except zipfile.BadZipFile as error:
        raise NotGraded(f"{name} is not a readable zip archive: {error}.") from None


def member_path(member: zipfile.ZipInfo) -> str:
    path = PureWindowsPath(member.filename)  # It reads both kinds of slash, and drive letters.
    if path.anchor or ".." in path.parts:
        raise NotGraded(f"The path {member.filename} leads out of its archive.")
    return path.as_posix()


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, allowance: Allowance) -> bytes:
    if stat.S_ISLNK(member.external_attr >> 16):
        raise NotGraded(f"{member.filename} is a symlink, and symlinks are not followed.")
    allowance.spend(member.filename, member.file_size)
    try:
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise NotImplementedError(
                "its size cannot be limited, as it is not compressed by deflate"
            )
        with archive.open(member) as file:
            return file.read(member.file_size)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise NotGraded(f"{member.filename} cannot be unpacked: {error}.") from None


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
