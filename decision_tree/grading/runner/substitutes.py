"""Put the grader's function in place of a student's, by whichever way their code reaches it."""

import contextlib
import inspect
from collections.abc import Callable, Iterable, Iterator
from types import FunctionType
from typing import Any


@contextlib.contextmanager
def replaced(names: dict[str, Any], values: dict[str, Any]) -> Iterator[None]:
    own = {name: names[name] for name in values if name in names}
    names |= values
    try:
        yield
    finally:
        for name in values:
            names.pop(name, None)
        names |= own


def called_like(own: Any, lent: Callable[..., Any]) -> Callable[..., Any]:
    """`lent`, taking the keywords of `own`, whose parameters the student may have renamed."""

    def call(*args: Any, **kwargs: Any) -> Any:
        try:
            return lent(*args, **kwargs)
        except TypeError:
            if not kwargs:
                raise
        bound = inspect.signature(own).bind(*args, **kwargs)
        return lent(*bound.args, **bound.kwargs)

    return call


@contextlib.contextmanager
def redirected(own: FunctionType, lent: Callable[..., Any]) -> Iterator[None]:
    """Change `own` itself, so that an alias, a default argument or another module follows too."""
    saved = own.__code__, own.__kwdefaults__
    own.__dict__.setdefault("__signature__", inspect.signature(own))
    own.__code__, own.__kwdefaults__ = _forward.__code__, {"_lent": lent}
    try:
        yield
    finally:
        own.__code__, own.__kwdefaults__ = saved


def _forward(*args: Any, _lent: Callable[..., Any], **kwargs: Any) -> Any:
    return _lent(*args, **kwargs)


class Memos:
    """Caches among `values`. They may hold results that came from a wrong prerequisite."""

    def __init__(self, values: Iterable[Any]) -> None:
        values = list(values)
        values += [d for f in values if type(f) is FunctionType for d in f.__defaults__ or ()]
        self.caches = [value for value in values if type(value).__name__ == "_lru_cache_wrapper"]
        self.dicts = [(value, len(value)) for value in values if issubclass(type(value), dict)]

    def forget(self) -> None:
        """A dict counts as a cache if it has grown during the checks."""
        for cache in self.caches:
            cache.cache_clear()
        for memo, size in self.dicts:
            while len(memo) > size:
                memo.popitem()
