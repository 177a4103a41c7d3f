"""Calls as source code, which a student can paste into the notebook and run."""

import contextlib
import dis
import io
import math
import sys
import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from .attempts import time_limit
from .failures import TooSlow
from .nodes import BinaryNode, CategoryNode, Leaf, Node
from .plain import decode, encode, parts
from .splits import Split, split_generator
from .spy import Spy

# Makes each call, and gives its result or its error. It stops after a call that takes too long.
Run = Callable[[Sequence[str]], list[Any]]
SHALLOW = 120  # Frames enough for any small input. Endless recursion then ends eight times sooner.


def call_code(name: str, args: Sequence[Any], kwargs: Mapping[str, Any] | None = None) -> str:
    named = [f"{key}={as_code(value)}" for key, value in (kwargs or {}).items()]
    return f"{name}({', '.join([*map(as_code, args), *named])})"


def as_code(value: Any) -> str:
    if isinstance(value, np.ndarray):
        kind = ", dtype=object" * (value.dtype == object)
        return f"np.array({as_code(value.tolist())}{kind})"
    if isinstance(value, Split):
        return _split_code(value)
    if isinstance(value, Node):
        return call_code(type(value).__name__, parts(value))
    if isinstance(value, Mapping):
        items = ", ".join(f"{as_code(key)}: {as_code(item)}" for key, item in value.items())
        return f"Counter({{{items}}})" if isinstance(value, Counter) else f"{{{items}}}"
    if isinstance(value, list | tuple):
        items = ", ".join(map(as_code, value))
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
    if isinstance(value, np.random.Generator):
        return f"np.random.default_rng({getattr(value.bit_generator.seed_seq, 'entropy', '')})"
    value = value.item() if isinstance(value, np.generic) else value
    return f"float('{value}')" if isinstance(value, float) and value - value else repr(value)


def _split_code(split: Split) -> str:
    X, y = np.vstack([split.X_left, split.X_right]), np.hstack([split.y_left, split.y_right])
    options = {"keep_counts": False} if split.counts_left is None else {}
    splits = call_code("split_generator", [X.tolist(), y.tolist()], options)
    questions = [(other.dim, other.pos) for other in split_generator(X, y, keep_counts=False)]
    place = sum(question < (split.dim, split.pos) for question in questions)
    return f"list({splits})[{place}]" if place else f"next({splits})"


def evaluate(code: str, name: str, function: Callable[..., Any]) -> Any:
    """Run `code` with the names that every notebook imports, and with `function` as `name`."""
    tools = (Counter, Leaf, BinaryNode, CategoryNode, Spy, split_generator, globals_read)
    return eval(code, {tool.__name__: tool for tool in tools} | {"np": np, name: function})


def run_calls(
    name: str,
    function: Callable[..., Any],
    codes: Sequence[str],
    seconds: float,
    shallow: bool,
    interrupt: bool = True,
) -> Iterator[Any]:
    """Each call's encoded result or its error, until together they have taken `seconds`.

    With `interrupt`, one call that takes as long is stopped.
    """
    clock = time.process_time if interrupt else time.monotonic
    start, usual = clock(), sys.getrecursionlimit()
    lowered = sum(1 for _ in traceback.walk_stack(None)) + SHALLOW if shallow else usual
    for code in codes:
        try:
            with contextlib.redirect_stdout(SILENCE), contextlib.redirect_stderr(SILENCE):
                sys.setrecursionlimit(lowered)
                with time_limit(seconds if interrupt else math.inf):
                    result = encode(evaluate(code, name, function))
        except (Exception, SystemExit, TooSlow) as error:
            result = error
        finally:
            sys.setrecursionlimit(usual)
        yield result
        if isinstance(result, TooSlow) or clock() - start > seconds:
            return


def run_here(name: str, function: Callable[..., Any], seconds: float, shallow: bool = True) -> Run:
    return lambda codes: [
        result if isinstance(result, BaseException) else decode(result)
        for result in run_calls(name, function, codes, seconds, shallow)
    ]


def globals_read(function: Any) -> list[str]:
    """The notebook's names that `function` uses, itself or through the functions that it calls."""
    names, found = getattr(function, "__globals__", {}), set[str]()
    codes = [function.__code__] if isinstance(function, FunctionType) else []
    for code in codes:
        codes += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
        read = {op.argval for op in dis.get_instructions(code) if op.opname == "LOAD_GLOBAL"}
        helpers = [names.get(name) for name in read - found]
        codes += [f.__code__ for f in helpers if getattr(f, "__globals__", None) is names]  # type: ignore[union-attr]
        found |= read
    return sorted(found)


class _Silence(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


SILENCE: Any = _Silence()
