"""A failing example in words, with its trees drawn as text."""

from collections.abc import Iterator
from typing import Any

from ..kit.compare import same, show
from ..kit.failures import TooSlow, crashed
from ..kit.nodes import BinaryNode, CategoryNode, Leaf, Node
from ..kit.shared_mistakes import crash_hint
from .examples import Failed

MOST_LINES = 31
Path = tuple[str, ...]  # The answers that lead to a node.


def shown(failed: Failed, hint: str = "") -> dict[str, Any]:
    """The parts of `verdicts.Example`."""
    case, result = failed.case, failed.result
    hint = hint or failed.hint or case.hint * (not failed.is_crash)
    parts: dict[str, Any] = {"call": case.code, "size": failed.size, "hint": hint, "trees": []}
    if given := _tree_in(case.args):
        parts["trees"] = _drawn("The tree in the call", given)
    if isinstance(result, BaseException):
        said = crashed("It", result).detail
        is_told = isinstance(result, TooSlow) and failed.size
        return parts | {"fault": "" if is_told else said, "hint": hint or crash_hint(result)}
    fault = case.fault(result)
    parts["result"] = show(result)
    if case.rule and fault:
        rule, _, values = fault.partition("\n")
        parts["fault"] = f"{rule[0].upper()}{rule[1:]}. {values}".strip()
    if case.reference:
        parts["expected"] = show(case.expected)
    mine, right, node = _tree_in([result]), _tree_in([case.expected]), getattr(fault, "node", None)
    if isinstance(result, list) and isinstance(node, Node):  # One tree of many is at fault.
        return parts | {"trees": _drawn("One of your trees", node)}
    if mine and right:
        where = next((path for path, each in _walk(mine) if each is node), None)
        where = _first_difference(mine, right) if where is None else where
        is_shared = where is not None and _same_above(mine, right, where)
        both = _drawn("Your tree", mine, where) + _drawn(
            "A right tree", right, where if is_shared else None
        )
        if len(both) == 2 and mine is result:
            parts |= {"result": "", "expected": ""}
        parts["trees"] += both
    return parts


def _tree_in(values: Any) -> Node | None:
    for value in values:
        if found := _tree_in(value) if type(value) is tuple else isinstance(value, Node) and value:
            return found
    return None


def _branches(node: Any) -> dict[str, Any]:
    if isinstance(node, BinaryNode):
        return {"yes": node.left, "no": node.right}
    if isinstance(node, CategoryNode) and isinstance(node.branches, dict):
        return dict(sorted(((show(v), t) for v, t in node.branches.items()), key=lambda b: b[0]))
    return {}


def _heading(node: Any) -> str:
    if isinstance(node, BinaryNode):
        return f"column {show(node.dim, 30)} <= {show(node.pos, 30)}?"
    if isinstance(node, CategoryNode):
        return f"column {show(node.dim, 30)}? (default {show(node.default, 30)})"
    return show(node, 40) + " (not a tree)" * (not isinstance(node, Leaf))


def _walk(tree: Any) -> Iterator[tuple[Path, Any]]:
    waiting: list[tuple[Path, Any]] = [((), tree)]
    while waiting:
        path, node = waiting.pop()
        yield path, node
        waiting += [((*path, answer), child) for answer, child in reversed(_branches(node).items())]


def _first_difference(mine: Node, right: Node) -> Path | None:
    theirs = dict(_walk(right))
    return next((path for path, node in _walk(mine) if not _alike(node, theirs.get(path))), None)


def _same_above(mine: Node, right: Node, where: Path) -> bool:
    """A tie higher up may have gone the other way, and then the two trees share no such place."""
    ours, theirs = dict(_walk(mine)), dict(_walk(right))
    return all(_alike(ours[where[:n]], theirs.get(where[:n])) for n in range(len(where)))


def _alike(node: Any, other: Any) -> bool:
    same_branches = _branches(node).keys() == _branches(other).keys()
    return same_branches and (same(node, other) or _heading(node) == _heading(other))


def _drawn(title: str, tree: Node, marked: Path | None = None) -> list[list[str]]:
    """The title and the drawing, or nothing for a tree that is too large to take in."""
    lines, nodes = [], dict(_walk(tree))
    for path, node in nodes.items() if len(nodes) <= MOST_LINES else ():
        is_last = [path[n] == [*_branches(nodes[path[:n]])][-1] for n in range(len(path))]
        stems = "".join("   " if last else "│  " for last in is_last[:-1])
        fork = f"{'└─' if is_last[-1] else '├─'} {path[-1]}: " if path else ""
        lines.append(f"{stems}{fork}{_heading(node)}{'  ◀ first difference' * (path == marked)}")
    return [[title, "\n".join(lines)]] if lines else []
