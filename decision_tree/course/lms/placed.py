"""A file of a download, once its owner is known."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import datetime

import dateutil.parser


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

    @classmethod
    def of(cls, path: str, parts: dict[str, str]) -> "Placed":
        """From the groups of an LMS's pattern."""
        key, file, name, label, time = (
            parts.get(n, "") for n in ("key", "file", "name", "label", "time")
        )
        late, upload = bool(parts.get("late")), int(parts.get("upload") or 0)
        return cls(path, key, file, name, label, time, _time(time), late, upload)


def holds_work(path: str) -> bool:
    return ".ipynb" in path.lower() or path.lower().endswith(".zip")


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def name_key(name: str) -> str:
    """The same for `Doe, Jane` and `jane doe`."""
    return " ".join(sorted(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", name).casefold())))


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
