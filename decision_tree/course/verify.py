"""Prove an assignment, by building it afresh and grading made-up work in a folder apart."""

import html
import re
import tempfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

from ..answers import Answer, load_bank
from ..grading.building.handout import handout_path
from ..grading.files import trusted_files
from ..grading.gradebook.records import SubmissionRecord
from ..grading.notebook.cells import exercise_of, failure_text, grade_id, read_own_notebook
from ..grading.notebook.kit_cell import carried_files
from ..grading.notebook.master import Master
from .batch import grade
from .build import build_all
from .folder import Course
from .leaks import as_text, leaks, with_secrets
from .made_up import filled_in, hand_in
from .report import hints

CONSTANTS = ("None", "0", "1")
TOO_EASY = "A test must fail without a right answer. Have it check a result that is not constant."
UNCAUGHT = "No test catches this mistake. Test its example, or take it out of the bank."
UNRECOGNISED = "Its example does not show the mistake. Give arguments on which it is wrong."
MISTAKEN = "It looks like another mistake. Give an example on which the two differ."
CHARGED_TWICE = "List this function under the other's `prerequisites`, in the notebook's metadata."


@dataclass
class Finding:
    subject: str
    seen: str
    holds: bool
    reason: str = ""  # If it does not hold, and `seen` does not say why.


def verify(course: Course, assignments: list[str]) -> Iterator[tuple[str, list[Finding]]]:
    with tempfile.TemporaryDirectory() as folder:
        trial = course.aside(Path(folder))
        refusals = build_all(trial, assignments)
        with trial.store() as store:
            masters = store.masters()
        for other in {*course.assignments()} - {master.assignment for master in masters}:
            if course.path("release", other).exists():
                masters += with_secrets(course.path("source", other), course.config)
        for assignment in assignments:
            if assignment in refusals:
                yield assignment, [Finding("the build", refusals[assignment], False)]
                continue
            own = [master for master in masters if master.assignment == assignment]
            findings = [
                *Trial(trial, own).findings(),
                *_release_findings(course, trial, assignment, masters),
            ]
            yield assignment, findings


class Trial:
    """Made-up students who give the reference's answers, none, constants, and the bank's."""

    def __init__(self, course: Course, masters: list[Master]) -> None:
        self.course, self.masters, self.assignment = course, masters, masters[0].assignment
        self.cells = [(master.name, cell) for master in masters for cell in master.tests]
        self.owners = {name: master for master in masters for name in master.solutions}
        self.set_aside = sorted({name for master in masters for name in master.set_aside})
        bank = load_bank(course.root, self.assignment, self.set_aside)
        self.bank = [answer for answer in bank if answer.exercise in self.owners]
        self.usable = [
            a for a in self.bank if a.write(self.owners[a.exercise].solution(a.exercise))
        ]

    def findings(self) -> Iterator[Finding]:
        students = self._share_out()
        constants = CONSTANTS if any(master.functions for master in self.masters) else ()
        for master in self.masters:
            hand_in(self.course, master, "reference", filled_in(master))
            hand_in(self.course, master, "blank", master.released)
            for value in constants:
                sources = {
                    name: f"def {name}(*args, **kwargs): return {value}"
                    if name in master.functions
                    else ""
                    for name in master.solutions
                }
                hand_in(self.course, master, f"always {value}", filled_in(master, sources=sources))
            for student, answers in students.items():
                hand_in(
                    self.course,
                    master,
                    student,
                    filled_in(master, [a for a in answers if a.exercise in master.solutions]),
                )
        records = grade(self.course, self.assignment).records

        yield self._earning("the reference", records["reference"], self.cells, everything=True)
        yield self._earning("the blank release", records["blank"], self.cells, everything=False)
        for value in constants:
            yield self._earning(
                f"functions that always return {value}",
                records[f"always {value}"],
                self.cells,
                everything=False,
            )
        for name in self.set_aside:
            yield Finding(f"{name}, the packaged answers", "set aside: they no longer apply", True)
        student_of = {
            answer: student for student, answers in students.items() for answer in answers
        }
        for answer in self.bank:
            subject = f"{answer.exercise}, {'wrong' if answer.hint else 'right'}: {answer.name}"
            if who := student_of.get(answer):
                yield self._answer_finding(subject, answer, records[who], students[who])
            else:
                yield Finding(
                    subject, "skipped: it edits text that the solution does not have", True
                )

    def _share_out(self) -> dict[str, list[Answer]]:
        """To save time, one student gives several answers, if none of them builds on another."""
        students: list[list[Answer]] = []
        for answer in self.usable:
            free = (
                given
                for given in students
                if not any(self._related(answer, other) for other in given)
            )
            if (given := next(free, None)) is None:
                students.append(given := [])
            given.append(answer)
        return {f"student {number}": given for number, given in enumerate(students)}

    def _related(self, one: Answer, other: Answer) -> bool:
        master = self.owners[one.exercise]
        builds_on = one.exercise in master.prerequisites(
            other.exercise
        ) or other.exercise in master.prerequisites(one.exercise)
        return one.exercise == other.exercise or builds_on or not master.judged

    def _answer_finding(
        self, subject: str, answer: Answer, record: SubmissionRecord, given: list[Answer]
    ) -> Finding:
        master = self.owners[answer.exercise]
        own = [
            cell
            for cell in self.cells
            if not master.judged or exercise_of(cell[1]) == answer.exercise
        ]
        finding = self._earning(subject, record, own, everything=True)
        if record.problem or not answer.hint:
            return finding
        finding = Finding(subject, finding.seen.partition(",")[0], not finding.holds, UNCAUGHT)
        if master.judged and finding.holds:
            hint = hints(record).get(answer.exercise)
            finding.holds, finding.reason = hint == answer.hint, MISTAKEN if hint else UNRECOGNISED
            finding.seen += ", its own hint" if finding.holds else f", but the hint is: {hint}"
            answered = {other.exercise for other in given}
            rest = self._earning(
                "",
                record,
                [cell for cell in self.cells if exercise_of(cell[1]) not in answered],
                everything=True,
            )
            if not rest.holds:
                finding.holds, finding.reason = False, CHARGED_TWICE
                finding.seen += f"; charged again in the rest: {rest.seen}"
        return finding

    def _earning(
        self, subject: str, record: SubmissionRecord, cells: list[tuple[str, str]], everything: bool
    ) -> Finding:
        """Whether `record` has every point of `cells` or, unless `everything`, no point."""
        if record.problem:
            return Finding(subject, f"not graded: {record.problem}", False)
        marks = {(notebook, cell): record.marks[notebook][cell] for notebook, cell in cells}
        score, points = (
            sum(getattr(m, part) for m in marks.values()) for part in ("score", "points")
        )
        finding = Finding(subject, f"{score:g} of {points:g}", True)
        if odd := [key for key, mark in marks.items() if mark.auto != mark.points * everything]:
            names = ", ".join(cell for _, cell in odd)
            finding.holds = False
            finding.seen += f", {'failing' if everything else 'passing'} {names}"
            finding.reason = self._failure(record, *odd[0]) if everything else TOO_EASY
        return finding

    def _failure(self, record: SubmissionRecord, notebook: str, test: str) -> str:
        """As staff would see it in Formgrader, with the hidden values."""
        graded = self.course.path("autograded", self.assignment, record.student)
        cells = read_own_notebook(graded / f"{notebook}.ipynb").cells
        said = next(failure_text(cell) for cell in cells if grade_id(cell) == test)
        return said or record.results[notebook].verdicts[test].reason


def _release_findings(
    course: Course, trial: Course, assignment: str, masters: list[Master]
) -> Iterator[Finding]:
    release = trusted_files(course.path("release", assignment))
    posted, fresh = _handouts(course, assignment), _handouts(trial, assignment)
    posted = posted or fresh  # Git ignores handouts, so a fresh clone has none.
    are_current = {
        "the release": release == trusted_files(trial.path("release", assignment)),
        "the handout": posted.get("zip") == fresh.get("zip"),
    }
    if "ipynb" in posted | fresh:
        are_current["the one-file notebook"] = posted.get("ipynb") == fresh.get("ipynb")
    for subject, current in are_current.items():
        said = "is current" if current else "differs from source/: run `decision-tree build`"
        yield Finding(subject, said, current)
    texts = {name: as_text(name, content) for name, content in release.items()}
    if "ipynb" in posted:
        texts |= _one_file_texts(f"handouts/{assignment}.ipynb", posted["ipynb"])
    for page in trial.path("feedback", assignment, "blank").glob("*.html"):
        texts[page.name] = html.unescape(re.sub("<[^>]*>", "", page.read_text(encoding="utf-8")))
    found = sorted(set(leaks(texts, masters)))
    yield Finding("the release and feedback", " ".join(found) or "leak nothing", not found)


def _handouts(course: Course, assignment: str) -> dict[str, bytes]:
    paths = {suffix: handout_path(course.layout, assignment, suffix) for suffix in ("zip", "ipynb")}
    return {suffix: path.read_bytes() for suffix, path in paths.items() if path.exists()}


def _one_file_texts(name: str, content: bytes) -> dict[str, str]:
    """The notebook's own text, and that of each file packed into it."""
    try:
        text = as_text(name, content)
        files = carried_files(text)
    except (ValueError, LookupError, BadZipFile, zlib.error):
        return {}  # It is damaged, and so has been found to differ from the source.
    return {name: text} | {f"{path} in {name}": as_text(path, files[path]) for path in files}
