"""A file of a download, once its owner is known."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import datetime

import dateutil.parser

from ...grading.intake.archives import is_archive


@dataclass
class Placed:
    path: str  # In the download.
    key: str  # The LMS's id for the student.
    file: str  # The student's own name for the file.
    name: str = ""
    label: str = ""  # The start of `path`, by which the LMS knows the file if it comes back.
    attempt: str = ""  # The time, as the download spells it.
    time: str = ""  # The same as YYYY-MM-DD HH:MM:SS, if it can be read.
    late: bool = False
    upload: int = 0  # Canvas numbers uploads in order.
    depth: int = 0  # How many folders lie around the LMS's part of `path`.

    @classmethod
    def of(cls, path: str, depth: int, parts: dict[str, str]) -> "Placed":
        """From the groups of an LMS's pattern."""
        key, file, name, label, time = (
            parts.get(n, "") for n in ("key", "file", "name", "label", "time")
        )
        late, upload = bool(parts.get("late")), int(parts.get("upload") or 0)
        return cls(path, key or name, file, name, label, time, _time(time), late, upload, depth)


def holds_work(path: str) -> bool:
    return ".ipynb" in path.lower() or is_archive(path)


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def name_key(name: str) -> str:
    """The same for `O'Neil, Zoë` and `zoe oneil`. An LMS drops some marks from a file's name."""
    plain = re.sub("[\u0300-\u036f'’`\"&]", "", unicodedata.normalize("NFD", name.casefold()))
    return " ".join(sorted(re.split(r"[\s,._-]+", unicodedata.normalize("NFC", plain)))).strip()


def id_key(text: str) -> str:
    """The same for `00123` and `123`, since a spreadsheet drops leading zeros."""
    return (text.lstrip("0") or text) if text.isdigit() else text.casefold()


def _time(text: str) -> str:
    """Empty if `text` is not a whole date and time that can be read in only one way."""
    if re.fullmatch(r"\d{4}(-\d\d){5}", text):
        text = "{}-{}-{} {}:{}:{}".format(*text.split("-"))
    elif not re.search("[A-Za-z]{3}", text):
        return ""
    text = re.sub(r"(?<=\d{4})(,?\s+\d{1,2})[ _]?(\d\d)(?=\s*([AaPp]\.?[Mm]\.?)?$)", r"\1:\2", text)
    try:
        readings = {dateutil.parser.parse(text, default=datetime(n, n, n, n)) for n in (1, 2)}
    except (ValueError, OverflowError):
        return ""
    return str(readings.pop()) if len(readings) == 1 else ""
