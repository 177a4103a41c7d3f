"""Recognise a number without holding it, so that a by-hand answer cannot be read from the kit."""

import hashlib
from typing import Any

STEP = 1e-4


def sealed(name: str, number: float) -> str:
    return hashlib.sha256(f"{name}:{round(number / STEP)}".encode()).hexdigest()[:16]


def is_number(answer: Any) -> bool:
    return isinstance(answer, int | float) and abs(answer) < 1e12


def fits(name: str, answer: Any, seal: str, within: float = 0.001) -> bool:
    steps = range(-round(within / STEP), round(within / STEP) + 1)
    return is_number(answer) and any(sealed(name, answer + n * STEP) == seal for n in steps)
