"""`decision-tree mark --to` and `--from`."""

import csv
import io
import json
import random

import openpyxl
import pytest
from helpers import cell_of, edit_source, make_course, mark, master_of, ours, records, submit

from decision_tree.course.made_up import filled_in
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


def hand_in(course, student, text):
    notebook = filled_in(master_of(course, "warmup"), sources={"written_answer": text})
    submit(course, "warmup", student, notebook)


@pytest.fixture
def course(tmp_path):
    course = make_course(tmp_path, "warmup")
    for student, text in ANSWERS.items():
        hand_in(course, student, text)
    ours(course.root, "grade", "warmup")
    return course


def scores(course):
    marks = {s: r.marks["warmup"]["written_answer"] for s, r in records(course, "warmup").items()}
    return {student: mark.score for student, mark in marks.items() if not mark.awaiting}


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
    assert len(scores(course)) == 4 and {*scores(course).values()} == {0.5, 1}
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
    assert scores(course) == {"ada": 0.5, "bao": 0.5, "cy": 0}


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
    assert scores(course) == {"cy": 1}


def test_a_changed_answer_a_newer_mark_and_a_row_given_twice_are_not_applied(course):
    rows = written(course)
    hand_in(course, "dee", "Somebody defaults.")
    ours(course.root, "grade", "warmup")
    mark(course, "warmup", "bao", "written_answer", 0.25)
    filled = [*(row | {"points": "1"} for row in rows.values()), rows["cy"] | {"points": "0"}]
    said = brought_back(course, filled, code=1)
    assert "changed since" in said and "since given it 0.25" in said and "another mark" in said
    assert scores(course) == {"ada": 1, "bao": 0.25}


def act(course, action, **details):
    with course.store() as store:
        return getattr(Actions(Desk(store, "warmup"), "", "tab", "Ann", False), action)(**details)


def tick_the_first_item(course, student):
    view = act(course, "show", student=student)
    entry = {"items": [json.loads(view["rubric"])[0]["id"]], "points": None, "comment": ""}
    return {"seen": view["answer"]["seen"], "entry": entry, "rubric": view["rubric"]}


def test_an_items_new_points_reach_all_who_have_it_but_no_mark_changed_elsewhere(course):
    act(course, "save", **tick_the_first_item(course, "ada"))
    stale = tick_the_first_item(course, "cy")
    mark(course, "warmup", "bao", "written_answer", 0.9)

    def reweigh(notebook):
        cell = cell_of(notebook, "written_answer")
        cell.source = cell.source.replace("- (0.5)", "- (0.3)", 1)

    edit_source(course, "warmup", reweigh)
    with pytest.raises(Clash, match="rubric"):
        act(course, "save", **stale)
    assert scores(course) == {"ada": 0.3, "bao": 0.9}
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


def test_like_answers_come_together():
    rng = random.Random(0)
    topics = [[f"{topic}{n}" for n in range(12)] for topic in "abcd"]
    kinds = [rng.randrange(4) for _ in range(200)]
    order = like_together([" ".join(rng.sample(topics[kind], 8)) for kind in kinds])
    assert sorted(order) == [*range(200)]
    assert sum(kinds[a] != kinds[b] for a, b in zip(order, order[1:])) < 12
