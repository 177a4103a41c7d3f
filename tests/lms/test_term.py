"""A made-up term in each LMS, down to every cell of the last sheet.

Jane Doe becomes Jane Smith after the first week. There are two Wei Chens. In week one, Jane hands in
again, Bob's file is cut short and he mails another, and Cy's mark is typed into the LMS. In week
two, the first Wei is two days late and Bob is too, with an extension. Week three is group work.
"""

import csv
import io

import pytest

LOGINS = {"jane": "jdoe", "wei": "wchen1", "wei2": "wchen2", "bob": "bray", "cy": "cfox"}
GROUPS = {"jane": "Group A", "wei": "Group A", "wei2": "Group B", "bob": "Group B", "cy": "Group B"}
WEEKS = ("one", "two", "three")
# Out of 100. Where the LMS gives no times, Wei's lateness is left to its own policy.
FINAL = {
    "jane": ["100.00", "75.00", "50.00"],
    "wei": ["25.00", "80.00", "50.00"],
    "wei2": ["75.00", "25.00", "100.00"],
    "bob": ["50.00", "100.00", "100.00"],
    "cy": ["85", "0.00", "100.00"],
}


def name(who, week):
    jane = "Jane Doe" if week == "one" else "Jane Smith"
    return {"jane": jane, "bob": "Bob Ray", "cy": "Cy Fox"}.get(who, "Wei Chen").split()


def number(who):
    return 4821 + [*LOGINS].index(who)


def as_csv(rows):
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(rows)
    return text.getvalue()


class Lms:
    """Keeps the marks that are uploaded to it, and names files and sheets as the real one does."""

    has_times = False

    def __init__(self):
        self.marks, self.uploads = {who: dict.fromkeys(WEEKS, "") for who in LOGINS}, 900

    def sheet(self, week):
        rows = [[*self.row(who, *name(who, week)), *self.marks[who].values()] for who in LOGINS]
        return as_csv([*self.header, *(row + self.ending for row in rows)])

    ending = ()

    def upload(self, week, text):
        for who, row in zip(LOGINS, [*csv.reader(io.StringIO(text))][-len(LOGINS) :]):
            self.marks[who] = dict(zip(WEEKS, row[len(row) - len(self.ending) - 3 :]))

    def groups(self):
        return as_csv([["Username", "Group"], *([LOGINS[who], GROUPS[who]] for who in LOGINS)])


class Canvas(Lms):
    ending = []
    header = [
        ["Student", "ID", "SIS Login ID", "Section", "One (1)", "Two (2)", "Three (3)"],
        ["    Points Possible", "", "", "", "100.00", "100.00", "100.00"],
    ]

    def row(self, who, first, last):
        return [f"{last}, {first}", number(who), LOGINS[who], "A"]

    def file(self, who, week, day):
        self.uploads += 1
        label = GROUPS[who] if week == "three" else "".join(name(who, week)[::-1])
        return f"{label.lower().replace(' ', '')}_{number(who)}_{self.uploads}_{week}.ipynb"

    def groups(self):
        rows = [
            [" ".join(name(who, "two")), number(who), LOGINS[who], GROUPS[who]] for who in LOGINS
        ]
        return as_csv([["name", "canvas_user_id", "login_id", "group_name"], *rows])


class Blackboard(Lms):
    has_times, ending = True, []
    header = [
        [
            "Last Name",
            "First Name",
            "Username",
            *(f"{week} [Total Pts: 100 Score] |{n}" for n, week in enumerate(WEEKS)),
        ]
    ]

    def row(self, who, first, last):
        return [last, first, LOGINS[who]]

    def file(self, who, week, day):
        return f"{week}_{GROUPS[who] if week == 'three' else LOGINS[who]}_attempt_2026-10-{day}-10-00-00_{week}.ipynb"


class Brightspace(Lms):
    has_times, ending = True, ["#"]
    header = [
        [
            "Username",
            "Last Name",
            "First Name",
            *(f"{week} Points Grade <Numeric MaxPoints:100>" for week in WEEKS),
            "End-of-Line Indicator",
        ]
    ]

    def row(self, who, first, last):
        return [f"#{LOGINS[who]}", last, first]

    def file(self, who, week, day):
        owner, key = " ".join(name(who, week)), number(who)
        if week == "three":
            owner, key = f"{GROUPS[who]} - {owner}", ord(GROUPS[who][-1])
        return f"{key}-55 - {owner} - Oct {day}, 2026 1000 AM/{week}.ipynb"


class Moodle(Lms):
    def participant(self, who, week):
        """The same numbers go to other people in each assignment."""
        return 11 + (number(who) + WEEKS.index(week)) % 5

    def sheet(self, week):
        header = [
            "Identifier",
            "Full name",
            "Email address",
            "Status",
            "Group",
            "Grade",
            "Maximum Grade",
            "Feedback",
        ]
        rows = [
            [f"Participant {self.participant(who, week)}", " ".join(name(who, week)), f"{LOGINS[who]}@example.edu", "-", GROUPS[who], self.marks[who][week], "100.00", ""]
            for who in LOGINS
        ]  # fmt: skip
        return as_csv(row if week == "three" else row[:4] + row[5:] for row in [header, *rows])

    def upload(self, week, text):
        for who, row in zip(LOGINS, csv.DictReader(io.StringIO(text))):
            self.marks[who][week] = row["Grade"]

    def file(self, who, week, day):
        owner, key = " ".join(name(who, week)), self.participant(who, week)
        if week == "three":
            owner, key = GROUPS[who], 11 + (GROUPS[who] == "Group B")
        return f"{owner}_{key}_assignsubmission_file/{week}.ipynb"

    groups = None  # The worksheet has them.


@pytest.mark.parametrize(
    "lms", [Canvas(), Moodle(), Brightspace(), Blackboard()], ids=lambda lms: type(lms).__name__
)
def test_a_whole_term(term, lms):
    def download(week, points, day=10):
        return {lms.file(who, week, day): earned for who, earned in points.items()}

    def hand_back(week, *options):
        lms.upload(week, term.export(lms.sheet(week), week, *options))

    term.roster(lms.sheet("one"))
    friday = download("one", {"jane": 2, "wei": 1, "wei2": 3, "bob": b"{"})
    term.grade(friday, code=1)
    if isinstance(lms, Brightspace):  # Only a name links its downloads to its sheets.
        hand_back("one")
        assert [lms.marks[who]["one"] for who in ("jane", "wei", "wei2")] == ["50.00", "", ""]
        for who in ("wei", "wei2"):
            term.run("merge", f"Wei Chen_{number(who)}", LOGINS[who])
    term.grade({"bray@example.edu.ipynb" if isinstance(lms, Moodle) else "bray.ipynb": 2})
    hand_back("one")
    lms.marks["cy"]["one"] = "85"
    term.grade(download("one", {"jane": 4}, day=11))
    term.grade(friday)
    hand_back("one", "--zero-missing")

    term.due("two", "2026-10-17 23:59", "c.Grading.late_share_per_day = 0.1")
    term.run("extend", "two", "Bob Ray", "--days", "2")
    on_time, late = {"jane": 3, "wei2": 1}, {"wei": 4 if lms.has_times else 3.2, "bob": 4}
    term.grade(download("two", on_time, day=17) | download("two", late, day=19), "two")
    hand_back("two", "--zero-missing")

    if lms.groups:
        term.roster(lms.groups())
    term.grade(download("three", {"wei": 2, "bob": 4}), "three")
    hand_back("three")
    assert sum(b"three: 2 of 4" in page for page in term.feedback().values()) == 2

    assert {who: [*marks.values()] for who, marks in lms.marks.items()} == FINAL
    term.roster(lms.sheet("three"))
    people = sorted(name for who, name in term.students().items() if "Group" not in who)
    assert people == ["Bob Ray", "Cy Fox", "Jane Smith", "Wei Chen", "Wei Chen"]
    # Nothing in a Moodle worksheet of groups says which assignment it is for.
    named = ["three"] if isinstance(lms, Moodle) else []
    assert term.export(lms.sheet("three"), *named) == lms.sheet("three")
    term.run("export", "--to", "term.csv")
    rows = csv.DictReader((term.root / "term.csv").open(encoding="utf-8-sig"))
    assert sorted(float(row["total"]) for row in rows) == [4, 6.2, 8, 9, 10]
