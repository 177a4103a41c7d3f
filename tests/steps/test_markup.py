import base64
import html
import re

import pytest

from decision_tree.grading.feedback.markup import code, comment, markdown
from decision_tree.grading.notebook.sanitize import sanitize_markdown

PICTURE = base64.b64encode(b"picture").decode()


@pytest.mark.parametrize(
    "text",
    [
        'See <img src="attachment:a.png" width="300"> here.',
        "<center><img width=300 src='attachment:a.png'/></center>",
        "![](sketch.png)",
        '![a sketch](my%20sketch.png "Title")',
        '<img src="my sketch.png">',
    ],
)
def test_a_picture_is_shown_however_it_was_put_in(text, tmp_path):
    for name in ("sketch.png", "my sketch.png"):
        (tmp_path / name).write_bytes(b"picture")
    page = markdown(sanitize_markdown(text), {"a.png": {"image/png": PICTURE}}, tmp_path)
    assert f'<img src="data:image/png;base64,{PICTURE}"' in page and "<code" not in page


def test_no_picture_comes_from_outside_the_students_folder(tmp_path):
    (tmp_path / "other.png").write_bytes(b"picture")
    (tmp_path / "own").mkdir()
    for name in ("../other.png", tmp_path / "other.png"):
        assert PICTURE not in markdown(f"![]({name})", None, tmp_path / "own")


def test_a_picture_tag_keeps_no_script():
    assert "onerror" not in sanitize_markdown('<img src="a.png" onerror="alert(1)">')
    assert sanitize_markdown('<img src="//x" onerror="alert(1)">').startswith("```")


@pytest.mark.parametrize(
    "text",
    [
        "$$\\begin{aligned} a &= b \\\\ &= c \\end{aligned}$$",
        "So\n\\begin{align} a &= b \\\\ &= c \\end{align}",
    ],
)
def test_aligned_formulas_are_set_as_a_table(text):
    page = markdown(text)
    assert page.count("<mtr>") == 2 and "&amp;" not in page


def test_a_markers_comment_loses_no_text():
    assert "p*q and n*m, x&lt;y and a&gt;b, &lt;left&gt;" in comment(
        "p*q and n*m, x<y and a>b, <left>"
    )
    assert "<code>a&lt;b</code>" in comment("`a<b`") and "<em>not</em>" in comment("*not* so")


def test_coloured_code_keeps_every_character():
    source = 'def f(x):\n    """One\n\n    <two>."""\n\n    return (x\n        < 1)  # y\n'
    assert html.unescape(re.sub("<[^>]*>", "", str(code(source)))) == source
