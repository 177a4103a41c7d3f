import codecs
import functools

import pytest
from helpers import make_course
from nbgrader import api

from decision_tree.course.lms.formats import read_sheet
from decision_tree.course.lms.table import split_name
from decision_tree.course.people.filling import Options, fill
from decision_tree.course.people.matching import match
from decision_tree.course.people.people import People
from decision_tree.grading.errors import CannotGrade
from decision_tree.grading.gradebook.records import Origin, SubmissionRecord

# In each sheet, @ stands for the one cell that should change. Zoë has 6.5 of 7.
SHEETS = {
    "Canvas": (
        "4821",
        "92.86",
        'Student,ID,SIS User ID,Section,Quiz (5500),Warm-up (5501),Current Score\n,,,,,Manual Posting,\n    Points Possible,,,,5.00,100.00,(read only)\n"Doe, Zoë",4821,007,A,1.50,@,30.00\n"Doe, Zoë",4822,008,A,2.00,3.00,40.00\n',
    ),
    "Moodle": (
        "7312",
        "18.57",
        'Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,Last modified (grade),Feedback comments\nParticipant 7312,Zoë Doe,z@example.edu,Submitted,@,20.00,Yes,-,"Good, so far"\nParticipant 7313,Al Roe,a@example.edu,No submission,,20.00,Yes,-,\n',
    ),
    "Brightspace": (
        "10231",
        "9.29",
        "OrgDefinedId,Last Name,First Name,Warmup Points Grade <Numeric MaxPoints:10 Weight:5>,End-of-Line Indicator\n#20067,Doe,Zoë,@,#\n#10231,Roe,Al,1.5,#\n",
    ),
    "Blackboard": (
        "zdoe",
        "6.50",
        "Last Name,First Name,Username,Total [Total Pts: up to 17 Score] |9,Warmup [Total Pts: 7 Score] |1672001\nDoe,Zoë,zdoe,1.5,@\nRoe,Al,aroe,,\n",
    ),
}


def student(lms, key, name="Zoë Doe"):
    return SubmissionRecord(
        f"{name}_{key}", name, origin=Origin(lms, key, name, "", "", False, 0, "")
    )


def filled(tmp_path, content, records, totals=(6.5,), column=None):
    (tmp_path / "in.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    sheet = read_sheet(tmp_path / "in.csv")
    column = sheet.lms.column(sheet.table, sheet.rows, "warmup", column)
    with shared_course(tmp_path.parent).store() as store:  # Nothing is committed.
        for record in records:
            first, last = split_name(record.name)
            store.db.add(api.Student(id=record.student, first_name=first, last_name=last))
        store.save_origins("warmup", {r.student: r.origin for r in records if r.origin})
        matched = match(sheet, People(store), {record.student: record for record in records})
        marks = {
            r.student: total and total * (column.maximum or 7) / 7
            for r, total in zip(records, totals)
        }
        notes = [
            *matched.notes,
            *fill(store, "warmup", sheet, column, matched, marks, Options(overwrite=True)),
        ]
    sheet.table.sheet.write(tmp_path / "out.csv")
    return (tmp_path / "out.csv").read_bytes(), " ".join(notes)


@functools.cache
def shared_course(folder):
    return make_course(folder / "sheets")


def with_semicolons(text):
    text = text.replace(", ", "\0").replace(",", ";").replace("\0", ", ").replace('"', "")
    return "".join("," if c == "." and text[n + 1].isdigit() else c for n, c in enumerate(text))


SAVED = {
    "clean": str.encode,
    "byte-order mark and CRLF": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
    "Windows encoding": lambda text: text.encode("windows-1252"),
    "semicolons and decimal commas": lambda text: with_semicolons(text).encode("windows-1252"),
    "UTF-16 with tabs": lambda text: (
        text.replace(", ", "\0")
        .replace(",", "\t")
        .replace("\0", ", ")
        .replace('"', "")
        .encode("utf-16")
    ),
    "title and blank rows": lambda text: ("Grades\n\n" + text.replace("\n", "\n,,,\n")).encode(),
    "ids with decimals": lambda text: text.replace(",4821,", ",4821.0,").encode(),
    "capitals": lambda text: (
        text.partition("\n")[0].upper() + "\n" + text.partition("\n")[2]
    ).encode(),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("lms", SHEETS)
def test_one_cell_changes_however_the_sheet_was_saved(tmp_path, lms, saved):
    key, mark, sheet = SHEETS[lms]
    written, notes = filled(
        tmp_path, SAVED[saved](sheet.replace("@,", ",").replace(",@\n", ",\n")), [student(lms, key)]
    )
    assert written == SAVED[saved](sheet.replace("@,", f"{mark},").replace(",@\n", f",{mark}\n"))
    assert notes.count("Only in the sheet") == 1


@pytest.mark.parametrize(
    "letters", [b"\x8f\x81", "è".encode("mac-roman"), "李".encode("shift-jis"), b"\xff\x9d\xc3"]
)
def test_a_sheet_in_any_encoding_keeps_its_bytes_or_is_refused(tmp_path, letters):
    sheet = SHEETS["Canvas"][2].encode().replace("ë".encode(), letters)
    try:
        written, _ = filled(tmp_path, sheet, [student("Canvas", "4821")])
    except CannotGrade as refusal:
        assert "encoding" in str(refusal)
    else:
        assert written == sheet.replace(b"@", b"92.86")


def test_a_translated_moodle_sheet_is_read_by_its_shape(tmp_path):
    sheet = 'ID,Vollständiger Name,Status,Bewertung,Bestwertung,Änderbar\nTeilnehmer/in7312,Zoë Doe,Abgegeben,{},"14,00",Ja\n'
    assert filled(tmp_path, sheet.format(""), [student("Moodle", "7312")])[
        0
    ].decode() == sheet.format('"13,00"')


@pytest.mark.parametrize(
    "sheet",
    [
        "Username,Name,Section,Quiz 1,Year,Warmup\njdoe1,Jane Doe,A,9,2026,\n",
        "ID,Name,Gruppe,Status,Kurs,Bewertung,Skala\nTeilnehmer/in1,Jane Doe,A,Abgegeben,3,,gut\n",
    ],
)
def test_no_column_is_guessed_in_a_sheet_that_only_looks_like_moodles(tmp_path, sheet):
    with pytest.raises(CannotGrade, match="no header"):
        filled(tmp_path, sheet, [SubmissionRecord("jdoe1", "Jane Doe")])


def test_a_number_that_could_be_two_students_ids_matches_neither(tmp_path):
    with pytest.raises(CannotGrade, match="No row"):
        filled(tmp_path, SHEETS["Canvas"][2].replace("007", "004822"), [SubmissionRecord("4822")])


def test_an_excused_student_stays_excused_and_an_unmarked_one_keeps_the_old_mark(tmp_path):
    sheet = SHEETS["Canvas"][2].replace("@", "EX")
    students = [student("Canvas", key) for key in ("4821", "4822", "4823")]
    written, notes = filled(tmp_path, sheet, students, [6.5, None, 1])
    assert written.decode() == sheet
    assert "Left as EX" in notes and "Not in the sheet, or not uniquely: Zoë Doe_4823" in notes


def test_a_name_matches_only_where_it_is_unique_on_both_sides(tmp_path):
    sheet = SHEETS["Brightspace"][2].replace("@", "")
    al, zoe = student("Brightspace", "1", "Al Roe"), student("Brightspace", "2")
    for text, students in [
        (sheet, [al, zoe, student("Brightspace", "3")]),
        (sheet + "#3,Doe,Zoë,,#\n", [al, zoe]),
    ]:
        assert filled(tmp_path, text, students, [7, 1, 2])[0].decode() == text.replace(
            "1.5", "10.00"
        )


def test_a_folders_name_matches_any_id(tmp_path):
    sheet = "OrgDefinedId,Warmup Points Grade,End-of-Line Indicator\n#20067,{},#\n"
    written, _ = filled(tmp_path, sheet.format(""), [SubmissionRecord("20067")])
    assert written.decode() == sheet.format("6.50")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Warm-up", "Homework", "no column for warmup.*--column"),
        ("Warm-up", "Warmup quiz", "already has marks"),
        ("Quiz", "Warmup", "several columns"),
        ("100.00", "", "cannot be scaled"),
        ("100.00", "1.000", "decimals or thousands"),
        ("Points Possible", "", "Points Possible row"),
        ("4821", "9999", "No row"),
        ("Section", "Group", "no header"),
        ("Student", "PK\x03\x04", "workbook"),
    ],
)
def test_a_sheet_that_cannot_be_filled_is_refused_with_the_cause(tmp_path, old, new, cause):
    with pytest.raises(CannotGrade, match=cause):
        filled(tmp_path, SHEETS["Canvas"][2].replace(old, new), [student("Canvas", "4821")])


def test_a_participant_id_under_another_name_gets_no_mark(tmp_path):
    with pytest.raises(CannotGrade, match="contradicts"):
        filled(tmp_path, SHEETS["Moodle"][2], [student("Moodle", "7313", "Sally Monroe")])
    anonymous = [student("Moodle", "7312", "Participant")]
    assert b"18.57" in filled(tmp_path, SHEETS["Moodle"][2], anonymous)[0]


def test_a_row_under_moodles_header_costs_nobody_their_mark(tmp_path):
    sheet = SHEETS["Moodle"][2].replace("\n", "\n,,,,points,points,,,\n", 1)
    content, _ = filled(tmp_path, sheet, [student("Moodle", "7312")])
    assert content.decode() == sheet.replace(",@,", ",18.57,")


def test_a_username_that_lost_its_leading_zeros_is_found(tmp_path):
    sheet = SHEETS["Blackboard"][2].replace("zdoe", "123")
    content, _ = filled(tmp_path, sheet, [student("Blackboard", "00123")])
    assert content.decode() == sheet.replace("@", "6.50")


def test_a_file_named_like_canvass_finds_its_row_unless_another_student_has_it(tmp_path):
    sheet, by_hand = SHEETS["Canvas"][2], SubmissionRecord("doezoë_4821")
    assert filled(tmp_path, sheet, [by_hand])[0].decode() == sheet.replace("@", "92.86")
    content, notes = filled(tmp_path, sheet, [by_hand, student("Canvas", "4821")], (1, 2))
    assert content.decode() == sheet and notes.count("has the same row") == 2
