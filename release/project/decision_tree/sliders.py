"""A picture with a slider. Every frame is drawn at once, so it needs no kernel and no network."""

from __future__ import annotations

import base64
import builtins
import io
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# A viewer that removes scripts, such as Formgrader, still shows the first picture.
# JupyterLab would take the focus after a click, and the arrow keys with it.
PLAYER = """<div>
<label style="display: flex; align-items: center; gap: 1em; margin: 0.5em 0">Move the slider:
<input type="range" min="0" max="{last}" value="0" autocomplete="off" style="width: 20em"
 data-lm-suppress-shortcuts onclick="this.focus()"
 oninput="const picture = this.closest('div').querySelector('img');
 picture.src = picture.dataset.frames.split(' ')[this.value]"></label>
<img alt="The picture for the slider's position" style="max-width: 100%" src="{first}"
 data-frames="{frames}">
</div>"""


@dataclass
class Player:
    frames: list[str]

    def _repr_html_(self) -> str:
        frames = self.frames
        return PLAYER.format(last=len(frames) - 1, first=frames[0], frames=" ".join(frames))

    def __repr__(self) -> str:
        return f"A slider with {len(self.frames)} pictures. Run this cell in a notebook to see it."


def slider(
    draw: Callable[[Figure, Any], object],
    values: Iterable[Any],
    figsize: tuple[float, float] = (7, 4),
) -> None:
    """Show one picture for each of `values`, with a slider that chooses among them.

    `draw(figure, value)` draws on an empty figure, and should put the value in its title.
    """
    frames = [_frame(draw, value, figsize) for value in values]
    if not frames:
        raise ValueError("A slider needs at least one value.")
    getattr(builtins, "display", print)(Player(frames))  # IPython adds `display` to the builtins.


def _frame(draw: Callable[[Figure, Any], object], value: Any, figsize: tuple[float, float]) -> str:
    from matplotlib.figure import Figure
    from PIL import Image  # matplotlib needs it too.

    figure = Figure(figsize=figsize, layout="constrained")
    draw(figure, value)
    if not any(ax.get_subplotspec() for ax in figure.axes):
        figure.set_layout_engine("none")  # It would warn that there is nothing to arrange.
    full, small = io.BytesIO(), io.BytesIO()
    figure.savefig(full, format="tiff", dpi=90, facecolor="white")
    # With a palette, a frame takes under half the room in the saved notebook.
    picture = Image.open(full).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE)
    picture.save(small, format="png")
    return f"data:image/png;base64,{base64.b64encode(small.getvalue()).decode()}"
