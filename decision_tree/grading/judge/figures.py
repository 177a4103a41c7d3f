"""The outputs that a marker needs beside an answer: `shown_with` in the notebook's metadata."""

from nbformat import NotebookNode

from ..notebook.cells import SKIP, grade_id, tags
from ..repair.rebuilding import Repaired

AS_RUN, AS_SAVED = "As the grader ran it", "As the student saved it"
NOTHING, PICTURE = "There is no output.", "[A picture. See it on the marking page.]"


def fall_back_on_saved(repaired: Repaired) -> None:
    """A cell that had minutes in the notebook may be stopped, or left out, at grading."""
    for cell in repaired.cells:
        if saved := repaired.saved.get(grade_id(cell)):
            if not cell.outputs or any(output.output_type == "error" for output in cell.outputs):
                cell.outputs, cell.metadata.tags = saved, [*tags(cell), SKIP]


def origin(cell: NotebookNode) -> str:
    """A student could have edited a saved output, so the marker is told which ones are."""
    return AS_SAVED if SKIP in tags(cell) else AS_RUN


def as_text(cell: NotebookNode) -> str:
    return "\n".join(map(_text, cell.outputs)) or NOTHING


def _text(output: NotebookNode) -> str:
    if data := output.get("data"):
        return PICTURE if any(kind.startswith("image/") for kind in data) else data["text/plain"]
    return output.get("text", "").rstrip() or output.get("evalue", "")
