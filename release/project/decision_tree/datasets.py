"""The tables used in the course. data/README.md gives their sources."""

import csv
from pathlib import Path
from typing import NamedTuple

import numpy as np


class Table(NamedTuple):
    X: np.ndarray
    y: np.ndarray
    columns: list[str]


def load_films() -> Table:
    """24 invented films, each a "hit" or a "flop". In the columns, 1 means yes and 0 means no."""
    films = _load("films", ["star", "summer", "sequel", "wide", "budget"], int, "hit", int)
    return films._replace(y=np.where(films.y, "hit", "flop"))


def load_loans() -> Table:
    """Seven borrowers. The label is 1 for those who did not pay the loan back."""
    return _load("loans", ["homeowner", "marital_status", "income"], float, "defaulted", int)


def load_penguins() -> Table:
    """The species and four measurements of the 342 Palmer penguins that were measured."""
    columns = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]
    return _load("penguins", columns, float, "species", str)


def load_threats() -> Table:
    """Five people, each described by three categories and labelled as a threat or as safe."""
    return _load("threats", ["vote", "test_score", "powers"], str, "label", str)


def load_weather() -> Table:
    """Quinlan's 14 days, in four categories. The label says whether a game was played."""
    return _load("weather", ["outlook", "temperature", "humidity", "windy"], str, "play", str)


def load_breast_cancer() -> Table:
    """Thirty measurements of the cell nuclei in 569 samples, each benign or malignant."""
    *columns, label = read_rows("breast_cancer")[0]
    return _load("breast_cancer", columns, float, label, str)


def read_rows(name: str) -> list[dict[str, str]]:
    """The rows of a table in data/, as they are written there."""
    if not (path := Path(__file__).parent / "data" / f"{name}.csv").exists():
        raise FileNotFoundError(
            f"This notebook came without the table {name}. The zip has them all."
        )
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _load(name: str, columns: list[str], kind: type, label: str, label_kind: type) -> Table:
    rows = [row for row in read_rows(name) if all(row[column] != "NA" for column in columns)]
    X = np.array([[kind(row[column]) for column in columns] for row in rows])
    return Table(X, np.array([label_kind(row[label]) for row in rows]), columns)
