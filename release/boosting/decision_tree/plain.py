"""Values as JSON and back. Unlike unpickling, decoding cannot run the sender's code."""

import base64
import math
import numbers
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from .nodes import BinaryNode, CategoryNode, Leaf
from .splits import Split
from .spy import Spy

MOST_ITEMS = 200_000
LARGEST_ARRAY = 2_000_000
ARRAY_KINDS = "biufU"


@dataclass(frozen=True, eq=False)
class Unknown:
    """Stands for a value that is not plain data. It equals nothing."""

    kind: str

    def __repr__(self) -> str:
        return f"<{self.kind}>"


RECORDS: dict[str, Any] = {
    kind.__name__: kind for kind in (Leaf, BinaryNode, CategoryNode, Split, Spy, Unknown)
}


def encode(value: Any) -> Any:
    """`value` as something that `json` can write. Generators are drained, up to a limit."""
    if value is None or type(value) in (bool, int, float, str):
        return value
    if isinstance(value, np.ndarray) and value.ndim:
        if value.dtype.kind not in ARRAY_KINDS:
            return {"objects": [value.shape, encode(value.ravel().tolist())]}
        return {"array": [value.dtype.str, value.shape, base64.b64encode(value.tobytes()).decode()]}
    for name, kind in RECORDS.items():
        if isinstance(value, kind):
            return {name: [encode(part) for part in parts(value, kind)]}
    if isinstance(value, np.ndarray | np.bool_):
        return encode(value.item())
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, Mapping):
        pairs = [[encode(key), encode(item)] for key, item in value.items()]
        return {"counter" if isinstance(value, Counter) else "dict": pairs}
    if isinstance(value, np.random.Generator):
        return {"rng": encode(value.bit_generator.state)}
    if isinstance(value, Iterable):
        items = [encode(item) for item in drain(np.asarray(value) if _is_frame(value) else value)]
        if isinstance(value, tuple):
            return {"tuple": items}
        return {"set": items} if isinstance(value, set | frozenset) else items
    return float(value) if hasattr(value, "__float__") else {"Unknown": [type(value).__name__]}


def decode(data: Any) -> Any:
    if isinstance(data, list):
        return [decode(item) if type(item) in (list, dict) else item for item in data]
    if not isinstance(data, dict):
        return data
    ((tag, body),) = data.items()
    if tag in RECORDS:
        return RECORDS[tag](*decode(body))
    match tag:
        case "array" | "objects" if math.prod(max(size, 1) for size in body[-2]) > LARGEST_ARRAY:
            raise OverflowError("the array is too large")
        case "array" if np.dtype(body[0]).kind in ARRAY_KINDS:
            return np.frombuffer(bytearray(base64.b64decode(body[2])), body[0]).reshape(body[1])
        case "objects":
            return np.fromiter(decode(body[1]), object).reshape(body[0])
        case "dict":
            return dict(decode(body))
        case "counter":
            return Counter(dict(decode(body)))
        case "tuple":
            return tuple(decode(body))
        case "set":
            return frozenset(decode(body))
        case "rng":
            rng = np.random.default_rng()
            rng.bit_generator.state = decode(body)
            return rng
    raise KeyError(tag)


def parts(record: Any, kind: Any = None) -> list[Any]:
    """The fields of a node or a split, in order, without any that a subclass of `kind` adds."""
    if isinstance(record, tuple):
        return list(record)
    return [getattr(record, name) for name in (kind or record).__dataclass_fields__]


def drain(items: Iterable[Any]) -> list[Any]:
    taken = list(islice(items, MOST_ITEMS + 1) if isinstance(items, Iterator) else items)
    if len(taken) > MOST_ITEMS:
        raise OverflowError(f"the result has more than {MOST_ITEMS:,} items")
    return taken


def _is_frame(value: Any) -> bool:
    return hasattr(value, "to_numpy")
