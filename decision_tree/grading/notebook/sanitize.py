"""Make a student's text and outputs safe to open: in Formgrader they run with staff's rights."""

import base64
import contextlib
import functools
import os
import re
import sys
import tempfile
from pathlib import Path
from typing import Any

import nh3
from nbformat import NotebookNode, from_dict

from ..files import PACKAGE

PICTURES = ("image/png", "image/jpeg", "image/gif")
MATHML = """math mrow mi mn mo ms mtext mspace mfrac msqrt mroot msub msup msubsup munder mover
    munderover mtable mtr mtd mstyle mpadded mphantom menclose""".split()  # noqa: SIM905
HARMLESS_TAG = re.compile(
    r"</?(?:b|i|u|em|strong|br|hr|p|sub|sup|code|pre|ul|ol|li|table|tr|td|th|h\d|center|div)"
    r"(?: align=\"?\w+\"?)?\s*/?>",
    re.I,
)
PICTURE_TAG = re.compile(
    r"""<img[^<>]{,200}?(?<=\s)src=["']((?:attachment:)?\w[\w ./%-]{,200})["'][^<>]{,200}>""", re.I
)
# `x<y` is no tag to markdown, unless it starts a line or a `>` follows. Each choice here reads a
# character once, so that no text can make the search slow.
POSSIBLE_SCRIPT = re.compile(
    r"\A(?>(?s:.*?)<[a-z/!?])[^>]*+>|^(?:[^\S\n]|[>*+\d.)-])*+<[a-z/!?]"
    r"|\]\s*+[(:]\s*+(?:(?!\][(:])[^\s)])*?(?:script:|&#)",
    re.I | re.M,
)


def sanitize_markdown(text: str) -> str:
    """`text` as it is or, if it has HTML that could run, as a block of code. No word is lost."""
    # Formgrader finds an attached picture only in Markdown's own notation.
    plain = PICTURE_TAG.sub(lambda tag: f"\n\n![]({tag[1].replace(' ', '%20')})\n\n", text)
    if len(text) < 100_000 and not POSSIBLE_SCRIPT.search(HARMLESS_TAG.sub(" ", plain)):
        return plain
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{text}\n{fence}"


def sanitize_html(html: str) -> str:
    return nh3.clean(
        html,
        tags=nh3.ALLOWED_TAGS | {*MATHML},
        attributes=nh3.ALLOWED_ATTRIBUTES
        | {"math": {"display"}, "mi": {"mathvariant"}, "mo": {"stretchy"}},
        url_schemes={"http", "https", "data"},
        attribute_filter=_only_embedded_pictures,
    )


def _only_embedded_pictures(_tag: str, attribute: str, value: str) -> str | None:
    allowed = {"src": ("data:image/",), "href": ("http://", "https://")}.get(attribute, ("",))
    return value if value.startswith(allowed) else None


def sanitize_outputs(outputs: Any) -> list[NotebookNode]:
    """Valid notebook outputs without scripts or server paths, from anything at all."""
    kept = []
    for output in outputs if isinstance(outputs, list) else []:
        with contextlib.suppress(LookupError, TypeError, AttributeError):
            kept.append(from_dict({"output_type": output["output_type"], **_content(output)}))
    return kept


def sanitize_attachments(attachments: Any) -> dict[str, dict[str, str]]:
    with contextlib.suppress(TypeError, AttributeError):
        return {name: _pictures(data) for name, data in attachments.items() if _pictures(data)}
    return {}


def _content(output: dict[str, Any]) -> dict[str, Any]:
    match output["output_type"]:
        case "stream":
            name = "stderr" if output["name"] == "stderr" else "stdout"
            return {"name": name, "text": clean_text(output["text"])}
        case "error":
            lines = [clean_text(line) for line in output["traceback"]]
            return {
                "ename": clean_text(output["ename"]),
                "evalue": clean_text(output["evalue"]),
                "traceback": lines,
            }
        case "display_data":
            return {"data": _data(output["data"]), "metadata": {}}
        case "execute_result":
            return {"data": _data(output["data"]), "metadata": {}, "execution_count": None}
    raise LookupError


def _data(data: dict[str, Any]) -> dict[str, str]:
    kept = _pictures(data) | {"text/plain": clean_text(data.get("text/plain", "")) or " "}
    if "text/markdown" in data:
        kept["text/markdown"] = sanitize_markdown(clean_text(data["text/markdown"]))
    if "text/html" in data:
        kept["text/html"] = sanitize_html(clean_text(data["text/html"]))
    elif "image/svg+xml" in data:  # Scripts do not run in a picture.
        svg = base64.b64encode(clean_text(data["image/svg+xml"]).encode()).decode()
        kept["text/html"] = f'<img src="data:image/svg+xml;base64,{svg}">'
    if "text/latex" in data:
        kept["text/latex"] = clean_text(data["text/latex"]).replace("<", r"\lt ")
    return kept


def _pictures(data: dict[str, Any]) -> dict[str, str]:
    texts = {kind: "".join(data[kind]) for kind in PICTURES if kind in data}
    return {kind: text for kind, text in texts.items() if re.fullmatch(r"[A-Za-z0-9+/=\s]*", text)}


def clean_text(lines: Any) -> str:
    """Without half characters, which no file can hold, or paths of the grader's machine."""
    return _server_folders().sub(".../", "".join(lines).encode(errors="replace").decode())


@functools.cache
def _server_folders() -> re.Pattern[str]:
    roots = [sys.prefix, sys.base_prefix, PACKAGE.parent, Path.home(), tempfile.gettempdir()]
    names = sorted({str(root) for root in roots} - {os.sep}, key=len, reverse=True)
    return re.compile(
        rf"(?<![\w.])(?:{'|'.join(map(re.escape, names))})[/\\](?:[^\s/\\\"':]+[/\\])*"
    )
