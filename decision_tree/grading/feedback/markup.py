"""Markdown, code and outputs as HTML that needs no script and no network."""

import functools
import re
from typing import Any

import mistune
import pygments
from latex2mathml.converter import convert
from markupsafe import Markup, escape
from nbformat import NotebookNode
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from ..notebook.sanitize import PICTURES, sanitize_html

COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
LONGEST_HIGHLIGHT = 20_000
FORMATTER, LEXER = HtmlFormatter(nowrap=True, style="xcode"), PythonLexer()


def formula(latex: str, display: str) -> str:
    try:
        return convert(latex, display=display)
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
    # Jupyter takes $$...$$ anywhere, and mistune only on lines of its own.
    text = re.sub(r"\$\$([^$]+)\$\$", lambda found: f"\n\n$$\n{found[1].strip()}\n$$\n\n", text)
    return Markup(sanitize_html(_parser()(text)))


def markdown(text: str, attachments: dict[str, dict[str, str]] | None = None) -> Markup:
    for name, data in (attachments or {}).items():
        kind, picture = next(iter(data.items()))
        text = text.replace(
            f"(attachment:{name})", f"(data:{kind};base64,{''.join(picture.split())})"
        )
    return _markdown(text)


@functools.lru_cache(maxsize=256)
def code(source: str) -> Markup:
    if len(source) > LONGEST_HIGHLIGHT:
        return escape(source)
    return Markup(pygments.highlight(source, LEXER, FORMATTER))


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
