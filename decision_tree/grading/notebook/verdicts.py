"""What a test cell earned and why, written into the cell."""

import ast
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from nbformat import NotebookNode, from_dict

from .cells import grade_id, ours, statements


@dataclass
class Verdict:
    """Everything here may be shown to the student."""

    title: str
    reason: str = ""  # Why points were lost.
    attempted: bool = True
    hint: str = ""  # If the mistake is a known one.
    example: str = ""  # A public one that shows it.
    lent: str = ""  # In words, the prerequisites that the judge answered.

    def write(self, cell: NotebookNode) -> None:
        ours(cell)["verdict"] = asdict(self)


def stand_ins(lent: Sequence[str]) -> str:
    """A long list of prerequisites would cast doubt on those that are right."""
    if len(lent) > 2:
        return "right versions of your earlier functions"
    return f"a right {' and '.join(lent)} in place of yours"


def title(released: NotebookNode) -> str:
    """The title that a test cell gives to `check`, or else its id."""
    for statement in statements(released.source):
        match statement:
            case ast.With([ast.withitem(ast.Call(ast.Name("check"), [ast.Constant(str(text))]))]):
                return text
    return grade_id(released)


def set_score(cell: NotebookNode, score: float, said: str) -> None:
    """Give `cell` outputs from which nbgrader's own scoring reads exactly `score`."""
    outputs: list[dict] = [{"output_type": "stream", "name": "stdout", "text": said + "\n"}]
    if score == 0 and said.startswith("✗"):
        outputs = [
            {
                "output_type": "error",
                "ename": "CheckFailed",
                "evalue": "",
                "traceback": said.split("\n"),
            }
        ]
    elif score != cell.metadata.nbgrader.points:
        result = {
            "data": {"text/plain": repr(float(score))},
            "metadata": {},
            "execution_count": None,
        }
        outputs.append({"output_type": "execute_result", **result})
    cell.outputs = from_dict(outputs)
