"""The template settings that every page shares. Text is escaped unless a filter has made it safe."""

import functools
from pathlib import Path

import jinja2

from . import markup


@functools.cache
def environment(*folders: Path) -> jinja2.Environment:
    loader = jinja2.FileSystemLoader([*folders, Path(__file__).parent])
    shared = jinja2.Environment(
        loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    shared.undefined = jinja2.StrictUndefined  # Otherwise a renamed value would show as nothing.
    shared.filters |= {"markdown": markup.markdown, "code": markup.code, "output": markup.output}
    shared.filters |= {
        "comment": markup.comment,
        "with_code": markup.with_code,
        "marked": markup.marked,
    }
    shared.filters["number"] = lambda value: f"{round(value, 2):g}"
    shared.globals["code_style"] = "\n".join(markup.FORMATTER.get_token_style_defs(".code"))
    return shared
