"""What an LMS's download said of a submission."""

from dataclasses import dataclass, field
from datetime import datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from ..errors import CannotGrade


@dataclass
class Origin:
    lms: str
    key: str  # The LMS's id for the student.
    name: str
    label: str  # How a file's name must start for the LMS to return it to the student.
    time: str  # On the LMS's clock, whose zone the download does not give. May be empty.
    late: bool
    upload: int
    digest: str
    refusals: list[str] = field(default_factory=list)

    def timestamp(self, zone: str) -> str:
        """`time`, as nbgrader's timestamp.txt has it."""
        try:
            return (
                datetime.fromisoformat(self.time)
                .replace(tzinfo=ZoneInfo(zone) if zone else None)
                .isoformat()
            )
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise CannotGrade(
                f"Grading.time_zone is {zone!r}. Give a name such as 'Europe/Berlin'."
            ) from None
