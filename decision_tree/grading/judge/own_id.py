"""The id that a student types, in a notebook whose metadata names one."""

from ...kit import plain, plain_id
from ..sandbox.process import Died
from .student_process import StudentProcess


def own_id(student: StudentProcess) -> str | None:
    """None if the notebook asks for no id. One that cannot be read is blank."""
    if not (name := student.master.options.get("own_id")):
        return None
    student.revive()
    try:
        return plain_id(
            plain.decode(student.request(student.seconds, do="value", name=name)["value"])
        )
    except (Exception, Died):
        return ""
