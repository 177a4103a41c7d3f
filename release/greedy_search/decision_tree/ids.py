"""The id that a student types, and the sample of rows that it stands for."""

import hashlib
import unicodedata

LONGEST_ID = 100


def plain_id(typed: object) -> str:
    """Only letters and digits count, so " AB-12" is "ab12", and 123 is "0123". None is blank."""
    if isinstance(typed, float) and typed.is_integer():
        typed = int(typed)
    text = unicodedata.normalize("NFKC", "" if typed is None else str(typed)).casefold()
    kept = "".join(filter(str.isalnum, text))
    return (kept.lstrip("0") or kept[:1])[:LONGEST_ID]


def shuffled_for(typed: object, count: int) -> list[int]:
    """The numbers below `count`, in this id's own order. A hash is the same on every machine."""
    name = plain_id(typed)
    return sorted(range(count), key=lambda n: hashlib.sha256(f"{name}:{n}".encode()).digest())
