"""Follows docs/new-exercise.md."""

import re

from helpers import (
    ROOT,
    edit_source,
    feedback_text,
    instructor_cell,
    make_course,
    master_of,
    ours,
    submit,
)

from decision_tree.course.made_up import filled_in


def test_the_guide_gives_a_proven_exercise_whose_mistake_is_named(tmp_path, own_bank_only):
    guide = (ROOT / "docs/new-exercise.md").read_text()
    answer, test, bank = re.findall("```python\n(.*?)```", guide, re.S)
    course = make_course(tmp_path)
    cells = [
        instructor_cell("solution", "error_rate", answer),
        instructor_cell("test", "error_rate_tests", test, 1),
    ]
    edit_source(course, "warmup", lambda notebook: notebook.cells.extend(cells))
    (tmp_path / "answers").mkdir()
    (tmp_path / "answers/warmup.py").write_text(bank)
    ours(tmp_path, "build", "warmup")
    assert re.search(
        r"ok +error_rate, wrong: rarest_share +0 of 1, its own hint",
        ours(tmp_path, "verify", "warmup"),
    )

    in_other_words = "def error_rate(y): return min(Counter(y).values()) / y.size"
    submit(
        course,
        "warmup",
        "ada",
        filled_in(master_of(course, "warmup"), sources={"error_rate": in_other_words}),
    )
    ours(tmp_path, "grade", "warmup")
    text = feedback_text(course, "warmup", "ada")
    assert "This is the share of the rarest label." in text
    assert re.search(
        r"error_rate\(np.array\(\[0, 1, 2\]\)\)\s+Yours gives0.333333\s+The right result0.666667",
        text,
    )

    submit(
        course,
        "warmup",
        "ada",
        filled_in(
            master_of(course, "warmup"),
            sources={"error_rate": "def error_rate(y): return len(y)"},
        ),
    )
    ours(tmp_path, "grade", "warmup")
    assert re.search(
        r"error_rate\(np.array\(\[-?\d\]\)\)\s+Yours gives1\s+The right result0\s",
        feedback_text(course, "warmup", "ada"),
    )
