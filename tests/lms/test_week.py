"""From a download to a sheet, through the commands."""

import csv
import stat
import zipfile
from datetime import datetime

import pytest
from helpers import (
    ROOT,
    TWO_CLASSES,
    as_bytes,
    auto_scores,
    configure,
    make_course,
    mark,
    master_of,
    ours,
    records,
    run,
    submit,
)
from nbgrader.api import Gradebook

from decision_tree.course.build import build
from decision_tree.course.made_up import filled_in
from decision_tree.grading.files import trusted_files

SHEET = (
    "Student,ID,Section,Warmup (1)\n    Points Possible,,,14.00\nDoe,1,A,\nDoe,2,A,\nRoe,3,A,9.00\n"
)


@pytest.fixture
def course(tmp_path):
    return make_course(tmp_path, "warmup", settings="c.Grading.workers = 1\nc.Grading.file_mb = 1")


@pytest.fixture
def work(course):
    master = master_of(course, "warmup")
    return as_bytes(filled_in(master)), as_bytes(
        filled_in(master, sources={"impurity": TWO_CLASSES})
    )


def grade(course, files, code=0):
    with zipfile.ZipFile(course.root / "download.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return ours(course.root, "grade", "warmup", "download.zip", code=code)


def export(course, *options):
    (course.root / "sheet.csv").write_text(SHEET)
    said = ours(course.root, "export", "warmup", "--into", "sheet.csv", "--to", "out.csv", *options)
    return [row[3] for row in csv.reader((course.root / "out.csv").open())][2:], said


def test_the_handout_is_the_release(course):
    with zipfile.ZipFile(course.root / "handouts/warmup.zip") as handout:
        assert {name: handout.read(name) for name in handout.namelist()} == trusted_files(
            ROOT / "release/warmup"
        )


def test_a_week_with_canvas(course, work):
    right, wrong = work
    link = zipfile.ZipInfo("eve_4_14_warmup.ipynb")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    download = {
        "doe_1_11_warmup.ipynb": right,
        "doe_1_15_timestamp.txt": "2001-01-01",
        "doe_1_16_../../escape.txt": "",
        "doe_LATE_2_12_warmup-1.ipynb": wrong,
        "roe_3_13_warmup.ipynb": bytes(2**21),
        link: "/etc/hostname",
        "../outside.ipynb": right,
        "notes.ipynb": right,
    }
    said = grade(course, download, code=1)
    for named in [
        "../outside.ipynb leads out",
        "roe_3_13_warmup.ipynb is larger",
        "eve_4_14_warmup.ipynb is a symlink",
        "Could not place notes.ipynb",
    ]:
        assert named in said
    assert auto_scores(course, "warmup") == {"doe_1": 6, "doe_2": 5.5, "roe_3": None, "eve_4": None}
    assert all(record.timestamp is None for record in records(course, "warmup").values())
    report = (course.root / "reports/warmup.html").read_text()
    assert "Canvas marks it as late." in report and "two classes" in report
    assert "2 of 4 submissions are graded" in report

    marks, said = export(course)
    assert marks == ["", "", "9.00"] and "--auto-only" in said
    assert export(course, "--auto-only")[0] == ["12.00", "11.00", "9.00"]
    mark(course, "warmup", "doe_2", "written_answer", 1, "Clear & right.")
    assert export(course)[0] == ["", "13.00", "9.00"]
    with zipfile.ZipFile(course.root / "out-feedback.zip") as feedback:
        assert len(feedback.namelist()) == 2
        assert b"Clear &amp; right." in feedback.read("doe_LATE_2_12_feedback.ipynb")

    assert "0 new or changed" in grade(course, download, code=1)
    grade(course, {"renamed_LATE_2_20_warmup-2.ipynb": right}, code=1)
    assert "doe_2: Kept the later attempt" in grade(course, download, code=1)
    assert export(course)[0] == ["", "14.00", "9.00"]
    assert wrong in trusted_files(course.root / "originals").values()


def test_work_that_changed_after_grading_is_not_exported(course, work):
    grade(course, {"doe_1_11_warmup.ipynb": work[0]})
    mark(course, "warmup", "doe_1", "written_answer", 1)
    submit(course, "warmup", "doe_1", {"warmup.ipynb": work[1]})
    marks, said = export(course)
    assert marks[0] == "" and "has changed since it was graded" in said
    run(course.root, "nbgrader", "export")
    assert next(csv.DictReader((course.root / "grades.csv").open()))["score"] == ""


def test_the_latest_attempt_counts_and_penalties_wait_for_a_time_zone(course, work):
    download = {
        "7-5 - Jane Doe - Oct 9, 2026 900 AM/warmup.ipynb": work[1],
        "7-5 - Jane Doe - Oct 10, 2026 1022 AM/warmup.ipynb": work[0],
        "8-5 - Jane Doe - Oct 10, 2026 1130 PM/warmup.ipynb": work[0],
        "index.html": "",
    }
    configure(course.root, "c.LateSubmissionPlugin.penalty_method = 'zero'")
    with Gradebook(course.layout.db_url) as gradebook:
        gradebook.update_or_create_assignment("warmup", duedate="2026-10-10 11:00 Europe/Berlin")
    assert "index.html" not in grade(course, download)
    assert {s.student: s.so_far for s in records(course, "warmup").values()} == {
        "Jane Doe_7": 6,
        "Jane Doe_8": 6,
    }
    assert work[1] in trusted_files(course.root / "originals").values()
    assert "until you set Grading.time_zone" in ours(course.root, "grade", "warmup")

    configure(course.root, "c.Grading.time_zone = 'Europe/Berlin'")
    said = ours(course.root, "export", "warmup", "--to", "out.csv", "--auto-only")
    assert "Late penalty: Jane Doe_8" in said and "Jane Doe_7" not in said
    assert "Late penalties:" in ours(course.root, "grade", "warmup")
    early, late = records(course, "warmup").values()
    assert (early.timestamp, early.so_far, late.so_far) == (datetime(2026, 10, 10, 8, 22), 6, 0)


def test_a_plain_folder_is_graded_and_its_names_stay_text(course, work, tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    (folder / "=1+1.ipynb").write_bytes(work[0])
    (folder / "Smith, Jr & <b>").mkdir()
    (folder / "Smith, Jr & <b>/mine.ipynb").write_bytes(work[1])
    ours(course.root, "grade", "warmup", folder)
    assert "Jr &amp; &lt;b&gt; Smith" in (course.root / "reports/warmup.html").read_text()
    ours(course.root, "export", "warmup", "--to", "out.csv", "--auto-only")
    rows = csv.DictReader((course.root / "out.csv").open(encoding="utf-8-sig"))
    assert [(row["name"], row["impurity"], row["total"]) for row in rows] == [
        ("'=1+1", "2.0", "6.0"),
        ("Jr & <b> Smith", "1.5", "5.5"),
    ]


def test_the_wrong_download_replaces_nothing(course, work):
    grade(course, {"doe_1_11_warmup.ipynb": work[0]})
    build(course, "entropy")
    other = (ROOT / "release/entropy/entropy.ipynb").read_bytes()
    assert "not a download of warmup" in grade(course, {"doe_1_99_entropy.ipynb": other}, code=1)
    assert "itself an LMS's download" in grade(
        course, {"all.zip": (course.root / "download.zip").read_bytes()}, code=1
    )
    assert "has no notebook" in grade(course, {"doe_1_99_warmup-feedback.html": ""}, code=1)
    assert export(course, "--auto-only")[0][0] == "12.00"


def test_a_slip_in_the_export_command_costs_no_sheet(course, work):
    grade(course, {"doe_1_11_warmup.ipynb": work[0]})
    export(course)
    assert "--into" in ours(course.root, "export", "warmup", "--to", "sheet.csv", code=1)
    assert "out.csv" in ours(course.root, "export", "warmup", "--to", "out.xlsx", code=1)
    assert (course.root / "sheet.csv").read_text() == SHEET
    (course.root / "other.csv").write_text(SHEET.replace("Warmup", "HW 1"))
    assert "--into" in ours(course.root, "export", "warmup", "--to", "other.csv", code=1)
    assert "Wrote" in ours(course.root, "export", "warmup", "--to", "out.csv")


def test_a_file_sent_by_hand_keeps_its_place_in_the_lms(course, work):
    broken = {"doe_1_11_warmup.ipynb": b"{"}
    grade(course, broken, code=1)
    grade(course, {"Doe_1.ipynb": work[0]})
    grade(course, broken)
    assert export(course, "--auto-only")[0][0] == "12.00"


def test_no_attempt_is_lost_or_guessed(course, work):
    download = {
        "7-5 - Jane\xa0Doe - Oct 9, 2026 900 AM/warmup.ipynb": work[0],
        "7-5 - Jane\xa0Doe - Oct 9, 2026 905 AM/plots.zip": b"PK",
        "8-5 - Bob - 10 Oktober 2026 900/warmup.ipynb": work[0],
        "8-5 - Bob - 9 Oktober 2026 900/warmup.ipynb": work[1],
    }
    said = grade(course, download, code=1)
    assert "Set aside a later attempt" in said and "no way to choose" in said
    assert auto_scores(course, "warmup") == {"Jane Doe_7": 6, "Bob_8": None}
