"""`decision-tree mark --to` and `--from`."""

import csv
import io
import json
import random

import openpyxl
import pytest
from helpers import (
    cell_of,
    edit_source,
    make_course,
    mark,
    ours,
    records,
    write_answer,
    written_scores,
)

from decision_tree.course.marking.actions import Actions
from decision_tree.course.marking.book import Clash
from decision_tree.course.marking.desk import Desk
from decision_tree.course.marking.ordering import like_together
from decision_tree.grading.errors import CannotGrade

ANSWERS = {
    "ada": "It is the size.",
    "bao": "It is the size.",
    "cy": "=1+1 \x07 Zoë's guess",
    "dee": "Nobody defaults.",
}


@pytest.fixture
def course(tmp_path):
    course = make_course(tmp_path, "warmup")
    for student, text in ANSWERS.items():
        write_answer(course, student, text)
    ours(course.root, "grade", "warmup")
    return course


def written(course):
    ours(course.root, "mark", "warmup", "--to", "m.csv")
    rows = csv.DictReader(io.StringIO((course.root / "m.csv").read_text("utf-8-sig")))
    return {next(s for s in ANSWERS if ANSWERS[s] in row["answer"]): row for row in rows}


def brought_back(course, rows, code=0, **dialect):
    writer = csv.DictWriter(text := io.StringIO(), [*rows[0]], **dialect)
    writer.writeheader()
    writer.writerows(rows)
    (course.root / "back.csv").write_bytes(f"My marks\n\n{text.getvalue()}".encode("cp1252"))
    return ours(course.root, "mark", "warmup", "--from", "back.csv", code=code)


def test_workbooks_are_divided_and_come_back(course):
    ours(course.root, "mark", "warmup", "--to", "m.xlsx", "--markers", "ann, bob")
    for name, points in [("ann", 0.5), ("bob", "1")]:
        book = openpyxl.load_workbook(path := course.root / f"m-{name}.xlsx")
        assert "holds three of the seven" in book["Questions"]["C2"].value
        for row in book["Answers"].iter_rows(min_row=2):
            assert row[3].data_type == "s" and "ada" not in str([cell.value for cell in row])
            row[5].value, row[6].value = points, f"From {name}"
        book.save(path)
    assert "may hold marks" in ours(course.root, "mark", "warmup", "--to", "m-ann.xlsx", code=1)
    for said in ("Marked", "Marked 0"):
        assert said in ours(
            course.root, "mark", "warmup", "--from", "m-ann.xlsx", "--from", "m-bob.xlsx"
        )
    assert len(written_scores(course)) == 4 and {*written_scores(course).values()} == {0.5, 1}
    with course.store() as store:
        book = Desk(store, "warmup").book("warmup/written_answer")
        assert {(book.record(s)["marker"], s.comment) for s in book.states()} == {
            ("ann", "From ann"),
            ("bob", "From bob"),
        }


def test_a_file_may_be_reordered_part_filled_and_saved_by_excel(course):
    rows = written(course)
    assert rows["cy"]["answer"].startswith("'=")
    filled = [rows["dee"], rows["cy"] | {"points": "0"}, rows["ada"] | {"points": " 0,5 "}]
    assert "1 rows are not filled in" in brought_back(course, filled, delimiter=";")
    assert written_scores(course) == {"ada": 0.5, "bao": 0.5, "cy": 0}


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"points": "2"}, "from 0 to 1"),
        ({"points": "-1"}, "from 0 to 1"),
        ({"points": "nan"}, "from 0 to 1"),
        ({"points": "02-Jan"}, "not a number"),
        ({"comment": "Good"}, "no points"),
        ({"points": "1", "id": ""}, "No answer has the id"),
        ({"points": "1", "answer": ANSWERS["ada"]}, "sorted apart"),
    ],
)
def test_a_bad_row_is_listed_and_the_rest_applied(course, change, said):
    rows = written(course)
    assert said in brought_back(
        course, [rows["dee"] | change, rows["cy"] | {"points": "1"}], code=1
    )
    assert written_scores(course) == {"cy": 1}


def test_a_changed_answer_a_newer_mark_and_a_row_given_twice_are_not_applied(course):
    rows = written(course)
    write_answer(course, "dee", "Somebody defaults.")
    ours(course.root, "grade", "warmup")
    mark(course, "warmup", "bao", "written_answer", 0.25)
    filled = [*(row | {"points": "1"} for row in rows.values()), rows["cy"] | {"points": "0"}]
    said = brought_back(course, filled, code=1)
    assert "changed since" in said and "since given it 0.25" in said and "another mark" in said
    assert written_scores(course) == {"ada": 1, "bao": 0.25}


def act(course, action, **details):
    with course.store() as store:
        return getattr(Actions(Desk(store, "warmup"), "", "tab", "Ann", False), action)(**details)


def tick_the_first_item(course, student):
    view = act(course, "show", student=student)
    entry = {"items": [json.loads(view["rubric"])["items"][0]["id"]], "points": None, "comment": ""}
    return {"seen": view["answer"]["seen"], "entry": entry, "rubric": view["rubric"]}


def test_an_items_new_points_reach_all_who_have_it_but_no_mark_changed_elsewhere(course):
    act(course, "save", **tick_the_first_item(course, "ada"))
    stale = tick_the_first_item(course, "cy")
    mark(course, "warmup", "bao", "written_answer", 0.9)

    def reweigh(notebook):
        cell = cell_of(notebook, "written_answer")
        cell.source = cell.source.replace("- (0.5)", "- (0.3)", 1)

    edit_source(course, "warmup", reweigh)
    ours(course.root, "build", "warmup")
    assert written_scores(course) == {"ada": 0.3, "bao": 0.9}
    with pytest.raises(Clash, match="rubric"):
        act(course, "save", **stale)
    with pytest.raises(CannotGrade, match="at most 1"):
        act(
            course,
            "item",
            at="",
            rubric=act(course, "show")["rubric"],
            name="",
            words="Much",
            points=5,
        )


@pytest.mark.parametrize("item", ["- (0.5)", "- (1)"])
def test_a_cells_new_points_rescale_marks_and_items_once(course, item):
    act(course, "save", **tick_the_first_item(course, "ada"))
    stale, rows = tick_the_first_item(course, "cy"), written(course)

    def reweigh(notebook):
        cell = cell_of(notebook, "written_answer")
        cell.source, cell.metadata.nbgrader.points = cell.source.replace("- (0.5)", item), 2

    edit_source(course, "warmup", reweigh)
    with course.store() as store:
        (desk := Desk(store, "warmup")).book("warmup/written_answer")
        act(course, "show")  # Before the build, the page knows nothing of the edit.
        ours(course.root, "grade", "warmup")
        assert desk.is_stale
    with pytest.raises(Clash, match="worth"):
        act(course, "save", **stale)
    assert "now worth 2" in brought_back(course, [rows["dee"] | {"points": "1"}], code=1)
    act(course, "save", **tick_the_first_item(course, "cy"))
    assert written_scores(course) == {"ada": 1, "bao": 1, "cy": 1}
    assert (
        len({str(record.comments) for record in records(course, "warmup").values()} - {"{}"}) == 1
    )


def test_no_comment_or_file_of_marks_is_lost(course):
    mark(course, "warmup", "dee", "written_answer", None, "See me.")
    with course.store() as store:
        store.gradebook.find_grade(
            "written_answer", "warmup", "warmup", "dee"
        ).needs_manual_grade = True
        store.db.commit()
    rows = written(course)
    assert rows["dee"]["comment"] == "See me." and "0 were not applied" in brought_back(
        course, [*rows.values()]
    )
    brought_back(course, [rows["dee"] | {"points": "1", "comment": ""}])
    assert records(course, "warmup")["dee"].comments == {"warmup": {"written_answer": "See me."}}
    renamed = {name.replace("comment", "Comments"): text for name, text in rows["cy"].items()}
    brought_back(course, [renamed | {"points": "1", "Comments": "Good."}])
    assert records(course, "warmup")["cy"].comments
    assert "may hold marks" in ours(course.root, "export", "warmup", "--to", "m.csv", code=1)
    with pytest.raises(CannotGrade, match="nobody has no graded answer"):
        act(course, "show", student="nobody")


def test_like_answers_come_together():
    rng = random.Random(0)
    topics = [[f"{topic}{n}" for n in range(12)] for topic in "abcd"]
    kinds = [rng.randrange(4) for _ in range(200)]
    order = like_together([" ".join(rng.sample(topics[kind], 8)) for kind in kinds])
    assert sorted(order) == [*range(200)]
    assert sum(kinds[a] != kinds[b] for a, b in zip(order, order[1:])) < 12
