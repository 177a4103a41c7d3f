import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pytest

import decision_tree as dt

matplotlib.use("agg")
X, y, COLUMNS = dt.load_penguins()


@pytest.mark.parametrize("limit", [0, 2, None])
def test_no_two_boxes_overlap_and_none_is_cut_off(limit):
    dt.draw(dt.build_tree(X, y, limit), COLUMNS)
    figure = plt.gcf()
    figure.canvas.draw()
    boxes = [text.get_bbox_patch().get_window_extent() for text in figure.axes[0].texts]
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    plt.close()


def test_a_tree_shows_as_a_picture_whatever_its_labels():
    assert dt.BinaryNode(0, 1, dt.Leaf("$\\oops$"), dt.Leaf(2))._repr_png_().startswith(b"\x89PNG")


def test_the_traced_path_ends_at_the_predicted_leaf():
    dt.draw_path(dt.build_tree(X, y, 2), dt.predict, X[200], COLUMNS)
    bold = [
        text.get_text() for text in plt.gca().texts if text.get_bbox_patch().get_linewidth() > 2
    ]
    assert (len(bold), bold[-1]) == (3, y[200])
    plt.close()


def test_regions_take_any_text_for_labels():
    labels = np.where(X[:, 0] > 45, "$$", "$")
    dt.draw_regions(dt.build_tree(X[:, :2], labels, 1), dt.predict, X[:, :2], labels, ["$", "$$"])
    plt.gcf().canvas.draw()
    assert [text.get_text() for text in plt.gca().get_legend().get_texts()] == ["$", "$$"]
    plt.close()
