"""Read a notebook however it was saved, trusting nothing about its structure."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

import nbformat
from nbformat import NotebookNode, from_dict

from ..errors import NotGraded
from ..notebook.cells import new_cell
from ..notebook.kit_cell import KIT_ID, has_kit, without_kit

MOST_CELLS, MOST_CODE = 2000, 1_000_000


def read_notebook(name: str, content: bytes) -> NotebookNode:
    if not content.strip():
        raise NotGraded(f"{name} is empty.")
    try:
        data = json.loads(content)
        if "worksheets" in data:  # The format of 2014.
            data = nbformat.reads(json.dumps(data), as_version=4)
        if len(data["cells"]) > MOST_CELLS:
            raise NotGraded(f"{name} has more than {MOST_CELLS} cells.")
        cells = [*_without_the_kit(map(_read_cell, data["cells"]))]
    except UnicodeError:
        raise NotGraded(f"{name} is not Unicode text. Save it again from Jupyter.") from None
    except RecursionError:
        raise NotGraded(f"{name} is nested too deeply to read.") from None
    except json.JSONDecodeError as error:
        raise NotGraded(
            f"{name} is truncated, or is not a notebook (line {error.lineno})."
        ) from None
    except (ValueError, LookupError, TypeError, AttributeError):
        raise NotGraded(f"{name} is not a notebook: it has no readable list of cells.") from None
    if sum(len(cell.source) for cell in cells if cell.cell_type == "code") > MOST_CODE:
        raise NotGraded(f"{name} has more than {MOST_CODE:,} characters of code.")
    return NotebookNode(cells=cells, metadata=NotebookNode(), nbformat=4, nbformat_minor=5)


def _read_cell(saved: dict[str, Any]) -> NotebookNode:
    source = "".join(saved.get("source") or "").encode(errors="replace").decode()
    kind = saved["cell_type"] if saved["cell_type"] in ("code", "markdown") else "raw"
    cell = new_cell(kind, source.replace("\r\n", "\n"))
    metadata = _mapping(saved.get("metadata"))
    cell.id = str(metadata.get("id") or saved.get("id") or "")  # Colab keeps ids in the metadata.
    if nbgrader := _mapping(metadata.get("nbgrader")):
        cell.metadata.nbgrader = from_dict(nbgrader)
    cell.saved_outputs, cell.saved_attachments = saved.get("outputs"), saved.get("attachments")
    return cell


def _without_the_kit(cells: Iterable[NotebookNode]) -> Iterator[NotebookNode]:
    """From here on, a one-file notebook is the same as the zip's."""
    for cell in cells:
        if cell.id == KIT_ID:  # Two students who type there have not shared a cell.
            cell.id = ""
        if has_kit(cell.source):
            cell.source = without_kit(cell.source)
            if not cell.source.strip():
                continue
        yield cell


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
