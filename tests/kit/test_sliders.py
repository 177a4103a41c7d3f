import base64
import builtins
import io
import re

import pytest
from PIL import Image

import decision_tree as dt
from decision_tree.grading.notebook.sanitize import sanitize_html

COLOURS = {"red": (255, 0, 0), "lime": (0, 255, 0), "blue": (0, 0, 255)}


@pytest.fixture
def html(monkeypatch):
    shown = []
    monkeypatch.setattr(builtins, "display", shown.append, raising=False)
    dt.slider(lambda figure, name: figure.add_subplot(facecolor=name), iter(COLOURS), (1, 1))
    return shown[0]._repr_html_()


def colours_in(html):
    frames = map(base64.b64decode, re.findall(r'base64,([^" ]+)', html))
    return [Image.open(io.BytesIO(png)).convert("RGB").getpixel((60, 30)) for png in frames]


def test_there_is_a_picture_for_each_value_and_no_address(html):
    assert colours_in(html)[1:] == [*COLOURS.values()]
    assert 'max="2"' in html and "http" not in re.sub(r"base64,[^\" ]+", "", html)


def test_a_graded_notebook_keeps_the_first_picture_alone(html):
    kept = sanitize_html(html)
    assert colours_in(kept) == [COLOURS["red"]] and "input" not in kept


@pytest.mark.filterwarnings("error")
def test_a_script_is_told_where_to_see_it(capsys):
    dt.slider(lambda figure, _: figure.add_axes((0, 0, 1, 1)), [1, 2], (1, 1))
    assert capsys.readouterr().out.startswith("A slider with 2 pictures.")


def test_no_values_are_refused():
    with pytest.raises(ValueError, match="at least one value"):
        dt.slider(print, [])
