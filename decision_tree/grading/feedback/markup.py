"""Markdown, code and outputs as HTML that needs no script and no network."""

import base64
import functools
import mimetypes
import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import mistune
import pygments
from latex2mathml.converter import convert
from markupsafe import Markup, escape
from nbformat import NotebookNode
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from ..notebook.sanitize import PICTURES, sanitize_html

COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
LONGEST_HIGHLIGHT, LARGEST_PICTURE = 20_000, 10 * 2**20
# Jupyter takes $$...$$ anywhere, and an environment with no dollars. mistune needs lines of $$.
DISPLAYED = re.compile(r"\$\$([^$]+)\$\$|\$[^$]+\$|(\\begin\{(\w+\*?)\}[^$]{,5000}?\\end\{\3\})")
FORMATTER, LEXER = HtmlFormatter(nowrap=True, style="xcode"), PythonLexer()


def formula(latex: str, display: str) -> str:
    try:
        # latex2mathml lacks `aligned`, and prints its ampersands.
        return convert(re.sub(r"\{align(ed)?\}", "{align*}", latex), display=display)
    except Exception:
        return f"<code>{escape(latex)}</code>"


@functools.cache
def _parser() -> Any:
    parser: Any = mistune.create_markdown(escape=False, plugins=["math", "table", "strikethrough"])
    parser.renderer.register("inline_math", lambda _, latex: formula(latex, "inline"))
    parser.renderer.register("block_math", lambda _, latex: formula(latex, "block"))
    return parser


@functools.lru_cache(maxsize=256)
def _markdown(text: str) -> Markup:
    def on_its_own(found: re.Match[str]) -> str:
        latex = found[1] or found[2]
        return f"\n\n$$\n{latex.strip()}\n$$\n\n" if latex else found[0]

    return Markup(sanitize_html(_parser()(DISPLAYED.sub(on_its_own, text))))


def markdown(
    text: str, attachments: dict[str, dict[str, str]] | None = None, folder: Path | None = None
) -> Markup:
    """With its pictures inside it, whether they are attached or are files in `folder`."""

    def embedded(found: re.Match[str]) -> str:
        name = unquote(found[1].strip("<>"))
        data = (attachments or {}).get(name.removeprefix("attachment:"))
        if not data and folder and (kind := mimetypes.guess_type(name)[0]) in PICTURES:
            path = (folder / name).resolve()
            if path.is_relative_to(folder.resolve()) and path.is_file():
                is_small = path.stat().st_size < LARGEST_PICTURE
                data = (
                    {str(kind): base64.b64encode(path.read_bytes()).decode()} if is_small else None
                )
        for kind, picture in (data or {}).items():
            return f"](data:{kind};base64,{''.join(picture.split())}"
        return found[0]

    return _markdown(
        re.sub(r'\]\(([^\n"]{1,200}?\.\w+>?|attachment:[^)\n]{1,200})(?=\)| ")', embedded, text)
    )


def comment(text: str) -> Markup:
    """Markdown in which `x<y` and `p*q` stay as the marker typed them."""

    def as_text(found: re.Match[str]) -> str:
        return {"<": "&lt;", "*": "&#42;"}.get(found[0], found[0])

    return _markdown(re.sub(r"`[^`]*`|\$\$?[^$]+\$|<|(?<=[\w)])\*(?=[\w(])", as_text, text))


def with_code(text: str) -> Markup:
    """Plain text, but for what stands between backticks."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def marked(drawing: str) -> Markup:
    return Markup(re.sub("◀.*", r"<mark>\g<0></mark>", str(escape(drawing))))


def code(source: str) -> Markup:
    """A class shares most of its lines, so those below any long string are coloured one by one."""
    if len(source) > LONGEST_HIGHLIGHT:
        return escape(source)
    lines = source.strip("\n").split("\n")
    head = max((n for n, line in enumerate(lines, 1) if re.search("\"\"\"|'''", line)), default=1)
    return Markup("".join(map(_coloured, ["\n".join(lines[:head]), *lines[head:]])))


@functools.lru_cache(maxsize=8192)
def _coloured(source: str) -> str:
    return pygments.highlight(source, LEXER, FORMATTER)


def output(item: NotebookNode) -> Markup:
    data = item.get("data", {})
    for kind in PICTURES:
        if kind in data:
            return Markup(
                '<img alt="A picture from the cell above" src="data:{};base64,{}">'
            ).format(kind, data[kind])
    if "text/html" in data:
        return Markup(sanitize_html(data["text/html"]))
    if text := data.get("text/markdown") or data.get("text/latex"):
        return markdown(text)
    text = data.get("text/plain") or item.get("text") or "\n".join(item.get("traceback", []))
    return Markup("<pre>{}</pre>").format(COLOUR_CODE.sub("", text))
