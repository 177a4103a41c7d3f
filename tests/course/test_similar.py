import csv

import nbformat
import pytest
from helpers import (
    ROOT,
    autograded,
    buttons,
    configure,
    feedback_html,
    make_course,
    master_of,
    ours,
    records,
    submit,
)

from benchmarks.similar import CLASS, copied, notebooks
from decision_tree.course.similar.pairs import WORTH_A_LOOK, ranked
from decision_tree.course.similar.traits import Handout
from decision_tree.grading.notebook.cells import new_cell

HONEST = CLASS["honest"]


@pytest.fixture
def course(tmp_path):
    return make_course(tmp_path / "course", "warmup")


def hand_in(course, students):
    for name, notebook in zip(
        students, notebooks(master_of(course, "warmup"), [*students.values()])
    ):
        submit(course, "warmup", name, notebook)


def pairs(course):
    ours(course.root, "grade", "warmup")
    with (course.root / "reports/warmup-similar.csv").open(encoding="utf-8-sig") as table:
        return {
            frozenset((row["student_a"], row["student_b"])): row["reason"]
            for row in csv.DictReader(table)
        }


def test_disguised_copies_stand_out_in_a_class_of_300_and_honest_work_does_not(course):
    master = master_of(course, "warmup")
    works = [
        Handout([master.released]).own_work([nb])
        for nb in notebooks(master, HONEST + CLASS["first"])
    ]
    found = ranked(works, [*map(str, range(310))], 310)
    assert sum(frozenset(pair[1:3]) in copied(CLASS["first"]) for pair in found[:12]) >= 9
    found = ranked(works[:300], [*map(str, range(300))], 300)
    assert sum(pair.score >= WORTH_A_LOOK for pair in found) <= 3


def test_grade_lists_a_copy_for_staff_alone_but_not_within_a_group(course):
    work = HONEST[7] | {"written_answer": HONEST[7]["written_answer"] + " <script>x</script>"}
    hand_in(course, {f"s{n}": HONEST[n] for n in range(6)} | {"ada": work, "=bao": work})
    assert [*pairs(course)] == [{"ada", "'=bao"}]
    report, sides = (
        (course.root / f"reports/warmup{end}.html").read_text() for end in ("", "-similar")
    )
    assert "warmup-similar.html#pair-1" in report and "<mark>" in sides and "<script" not in sides
    assert "cheat" not in report + sides and "bao" not in feedback_html(course, "warmup", "ada")
    assert len({records(course, "warmup")[who].so_far for who in ("ada", "=bao")}) == 1
    (course.root / "groups.csv").write_text("Username,Group\nada,One\n=bao,One\n")
    ours(course.root, "roster", "groups.csv", "--assignment", "warmup")
    assert not pairs(course)


def test_an_earlier_year_is_compared_and_a_shared_cell_id_is_enough(course, tmp_path):
    earlier = make_course(tmp_path / "2026", "warmup")
    hand_in(earlier, {"old": HONEST[1], "older": HONEST[9], "oldest": HONEST[9]})
    hand_in(course, {"ada": HONEST[1], "bao": HONEST[2]})
    for name, notebook in zip(["cy", "dee"], notebooks(master_of(course, "warmup"), HONEST[3:5])):
        notebook.cells.append(new_cell("code", f"print({name!r})") | {"id": "3f9c1e77-aa10"})
        submit(course, "warmup", name, notebook)
    configure(course.root, "c.Grading.earlier_courses = ['../2026']")
    found = pairs(course)
    assert found.keys() == {frozenset(("ada", "old (2026)")), frozenset(("cy", "dee"))}
    assert "same id" in found[frozenset(("cy", "dee"))]


def test_the_report_is_dated_and_names_untouched_and_ungraded_work(course):
    submit(course, "warmup", "blank", nbformat.read(ROOT / "release/warmup/warmup.ipynb", 4))
    submit(course, "warmup", "cut", {"warmup.ipynb": "{"})
    ours(course.root, "grade", "warmup", code=1)
    report = (course.root / "reports/warmup.html").read_text()
    assert "Class report, as of 20" in report and "Nothing attempted (1)" in report
    listed = buttons(course).get_notebook_submissions("warmup", "warmup")
    assert {row["student"] for row in listed} == {"blank", "cut"}
    assert "truncated" in autograded(course, "warmup", "cut").cells[0].source
