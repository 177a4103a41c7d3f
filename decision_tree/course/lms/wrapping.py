"""Feedback pages as a file that opens under a name that we cannot choose."""

import io
import json
import re
import tarfile
import zipfile
from pathlib import PurePosixPath

from bs4 import BeautifulSoup

from .base import feedback_under

TAR_MODES: dict = {".tar": "w", ".gz": "w:gz", ".tgz": "w:gz", ".bz2": "w:bz2", ".xz": "w:xz"}


def in_the_form_of(name: str, pages: dict[str, str]) -> tuple[str, bytes]:
    """The ending of `name`, and the pages as a notebook, an archive or plain text to suit it."""
    ending, content = PurePosixPath(f"file{name}").suffix.lower(), io.BytesIO()
    files = feedback_under("", pages)
    if ending == ".ipynb":
        return ending, _notebook([*pages.values()])
    if ending == ".zip":
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
            for file, data in files.items():
                archive.writestr(file, data)
    elif ending in TAR_MODES:
        with tarfile.open(fileobj=content, mode=TAR_MODES[ending]) as tar:
            for file, data in files.items():
                member = tarfile.TarInfo(file)
                member.size = len(data)
                tar.addfile(member, io.BytesIO(data))
    else:
        texts = [BeautifulSoup(_body(page), "html.parser").get_text() for page in pages.values()]
        content.write("\n".join(texts).encode())
    return ending, content.getvalue()


def _notebook(pages: list[str]) -> bytes:
    """Each page is a markdown cell. A blank line would end its HTML, so it has no line breaks."""
    cells = [
        {"cell_type": "markdown", "id": f"page-{n}", "metadata": {}, "source": _as_one_line(page)}
        for n, page in enumerate(pages)
    ]
    kernel = {"name": "python3", "display_name": "Python 3"}  # Or Jupyter asks for one.
    notebook = {
        "cells": cells,
        "metadata": {"kernelspec": kernel},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook).encode()


def _as_one_line(page: str) -> str:
    # Jupyter would take the text between two dollar signs for a formula.
    body = re.sub(r"\r?\n|\r", "&#10;", _body(page)).replace("$", "<span>&#36;</span>")
    return f"<div>{body}</div>"


def _body(page: str) -> str:
    return page.partition("<body>")[2].rpartition("</body>")[0]
