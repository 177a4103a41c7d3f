import io
import json
import zipfile

import nbformat
import pytest
from helpers import mark, records, run

from decision_tree.grading.files import trusted_files

WORKSHEET = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified\n"
CANVAS = "Student,ID,Section,One (1),Two (2)\n    Points Possible,,,4,4\n"
GROUPS = "name,canvas_user_id,group_name\nJane Doe,1,Team 7\nBob Ray,2,Team 7\nCy Fox,3,\n"


def worksheet(*people, grades=""):
    rows = zip(people, grades.split(",") if grades else [""] * len(people))
    return WORKSHEET + "".join(
        f'Participant {n},{name},-,{grade},4.00,"4 May 2026"\n'.replace('"', "")
        for (n, name), grade in rows
    )


def moodle(number, name):
    return f"{name}_{number}_assignsubmission_file/one.ipynb"


@pytest.mark.parametrize(
    "sheet",
    [
        [(11, "Wei Zhang"), (12, "Wei Chen"), (13, "May Lee")],
        [(11, "Wei Chen"), (12, "Wei Zhang"), (13, "Al Roe")],
    ],
)
def test_a_worksheet_that_contradicts_the_download_is_refused(term, sheet):
    term.grade({moodle(11, "Wei Chen"): 1, moodle(12, "Wei Zhang"): 2, moodle(13, "May Lee"): 3})
    term.export(worksheet(*sheet), "one", code=1)
    assert "contradicts the download" in term.said and not (term.root / "out.csv").exists()


def test_a_row_whose_name_has_partly_changed_is_left_alone_and_gets_no_zero(term):
    term.grade({moodle(11, "Zoë OBrien"): 1, moodle(12, "Jane Doe"): 2})
    people = [(11, "Zoe O'Brien"), (12, "Jane Smith")]
    assert term.export(worksheet(*people), "one", "--zero-missing") == worksheet(
        *people, grades="1.00,"
    )
    assert "Not in the sheet, or not uniquely: Jane Doe_12" in term.said
    assert not [name for name in term.feedback() if "_12_assignsubmission" in name]


@pytest.mark.parametrize("count", [1, 2])
def test_blind_marking_in_german_is_joined(term, count):
    term.grade({moodle(7312 + n, "Teilnehmerin"): 1 + n for n in range(count)})
    sheet = "ID,Status,Abgabe,Bewertung,Bestwertung,Änderbar\nTeilnehmer/in7312,Abgegeben,-,{},4,Ja\nTeilnehmer/in7313,Abgegeben,-,{},4,Ja\n"
    assert term.export(sheet.format("", ""), "one") == sheet.format("1.00", "2.00" * (count - 1))


def test_a_moodle_groups_id_is_never_taken_for_a_participants(term):
    term.grade({moodle(12, "Group A"): 1, "Default group_assignsubmission_file/one.ipynb": 2})
    header = "Identifier,Full name,Status,Group,Grade,Maximum Grade,Feedback\n"
    sheet = (
        header
        + "Participant 11,Jane Doe,-,Group A,{0},4,\nParticipant 12,Al Roe,-,Group B,,4,\nParticipant 13,Bob Ray,-,Group A,{0},4,\nParticipant 14,Cy Fox,-,Default group,{1},4,\n"
    )
    assert term.export(sheet.format("", ""), "one") == sheet.format("1.00", "2.00")
    assert sorted(name.split("_")[1] for name in term.feedback()) == ["11", "13", "14"]


def test_canvas_groups_are_shared_only_for_group_work(term):
    sheet = CANVAS + '"Doe, Jane",1,A,{},{}\n"Ray, Bob",2,A,{},{}\n"Fox, Cy",3,A,,\n'
    term.grade({"team7_1_11_one.ipynb": 3})
    term.roster(GROUPS)
    term.grade({"doejane_1_21_two.ipynb": 2}, "two")
    assert term.export(sheet.format(*[""] * 4)) == sheet.format("3.00", "2.00", "3.00", "")
    term.grade({"team7_2_12_one.ipynb": 4})
    term.roster(GROUPS.replace("Bob Ray,2,Team 7", "Bob Ray,2,Team 8"))
    term.roster(GROUPS, "--assignment", "two")
    assert term.export(sheet.format(*[""] * 4)) == sheet.format("4.00", "2.00", "4.00", "2.00")
    assert "Team 7" in term.feedback("out-one")["team7_2_12_feedback.ipynb"].decode()
    report = (term.root / "reports/one.html").read_text()
    assert (
        "Nothing handed in (1)" in report and "Cy Fox" in report and "2 of 2 submissions" in report
    )


def test_nbgraders_own_roster_keeps_one_student_through_a_change_of_name(term):
    (term.root / "class.csv").write_text(
        "id,first_name,last_name,lms_user_id\njdoe,Jane,Doe,4821\n"
    )
    run(term.root, "nbgrader", "db", "student", "import", "class.csv")
    term.grade({"doejane_4821_11_one.ipynb": 1})
    term.grade({"smithjane_4821_21_two.ipynb": 2}, "two")
    term.grade({"doejane_4821.ipynb": 3})
    assert (term.students(), term.marks(), term.marks("two")) == (
        {"jdoe": "Jane Doe"},
        {"jdoe": 3},
        {"jdoe": 2},
    )


def test_moodles_worksheets_show_that_two_participants_are_one_person(term):
    sheet = "Identifier,Full name,Email address,Grade,Maximum Grade,Feedback\nParticipant {},{},j@example.edu,,4,\n"
    for week, number, name in [("one", 11, "Jane Doe"), ("two", 55, "Jane Smith")]:
        term.grade({f"{name}_{number}_assignsubmission_file/{week}.ipynb": 3}, week)
        assert ",3.00," in term.export(sheet.format(number, name), week)
    assert term.students() == {"Jane Doe_11": "Jane Smith"}


def test_two_ids_are_merged_without_loss(term):
    term.grade({"old.ipynb": 1, "new.ipynb": 2})
    term.grade({"old.ipynb": 3}, "two")
    mark(term.course, "one", "old", "one_tests", 1.5)
    mark(term.course, "two", "old", "two_tests", 3.5)
    before = {*trusted_files(term.root / "submitted").values()}
    assert "Both had handed in one" in term.run("merge", "old", "new")
    assert [*term.students()] == ["new"] and not (term.root / "submitted/old").exists()
    assert before <= {*trusted_files(term.root / "originals").values()}
    assert term.marks("two") == {"new": 3.5}
    term.run("grade", "one")
    kept = records(term.course, "one")["new"].marks["one"]["one_tests"]
    assert (kept.auto, kept.score, kept.awaiting) == (2, 1.5, True)
    term.grade({"old.ipynb": 4}, "three")
    assert term.marks("three") == {"new": 4}


def test_typed_marks_are_kept_unless_overwritten_and_nothing_is_blanked(term):
    sheet = CANVAS + "A,1,A,{},\nB,2,A,{},\nC,3,A,{},\nD,4,A,{},\nE,5,A,{},\n"
    files = {
        "a_1_11_one.pdf": b"",
        "b_2_12_one.ipynb": 2,
        "c_3_13_one.ipynb": 2,
        "d_4_14_one.ipynb": 2,
    }
    term.grade(files, code=1)
    assert term.export(sheet.format("85", "0", "", "EX", "1"), "one") == sheet.format(
        "85", "0", "2.00", "EX", "1"
    )
    assert "Kept 85" in term.said and "Kept 0, which we did not write" in term.said
    term.grade({"c_3_20_one.ipynb": 3}, code=1)
    typed = sheet.format("85", "0", "2", "EX", "1")
    assert term.export(typed, "one") == sheet.format("85", "0", "3.00", "EX", "1")
    assert term.export(typed, "one", "--overwrite", "--zero-missing") == sheet.format(
        "85", "2.00", "3.00", "EX", "1"
    )


def test_canvas_feedback_opens_under_the_uploads_name(term):
    with zipfile.ZipFile(zipped := io.BytesIO(), "w") as archive:
        archive.writestr("one.ipynb", term.work(2))
    term.grade(
        {"a_1_11_one.ipynb": 1, "b_2_12_work.zip": zipped.getvalue(), "c_3_13_one.ipynb.txt": 3}
    )
    term.marks()
    files = term.feedback("marks")
    nbformat.validate(notebook := json.loads(files["a_1_11_feedback.ipynb"]))
    assert "one: 1 of 4 points" in notebook["cells"][0]["source"]
    assert b"2 of 4" in zipfile.ZipFile(io.BytesIO(files["b_2_12_feedback.zip"])).read(
        "one-feedback.html"
    )
    assert b"3 of 4" in files["c_3_13_feedback.txt"] and b"<" not in files["c_3_13_feedback.txt"]


def test_a_row_of_totals_is_no_student(term):
    header = "Username,Last Name,First Name,End-of-Line Indicator\n"
    said = term.roster(header + "#jdoe,Doe,Jane,#\nTotal,,,\n")
    assert [*term.students().values()] == ["Jane Doe"]
    assert "who has no name" in said
