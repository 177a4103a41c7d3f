"""Measures of a model that gives each row a risk. The label 1 is the class to catch."""

import numpy as np
from numpy.typing import ArrayLike


def roc_auc(y: ArrayLike, risks: ArrayLike) -> float:
    """The chance that a row labelled 1 has a higher risk than one labelled 0. A tie counts half."""
    is_one, given = np.asarray(y) == 1, np.asarray(risks, dtype=float)
    ones, zeros = given[is_one][:, None], given[~is_one]
    return float(np.mean(ones > zeros) + np.mean(ones == zeros) / 2)


def average_cost(y: ArrayLike, refused: ArrayLike, miss_cost: float, alarm_cost: float) -> float:
    """The cost for each row, where a 1 that is not refused is a miss, and a refused 0 an alarm."""
    is_one, is_refused = np.asarray(y) == 1, np.asarray(refused, dtype=bool)
    misses, alarms = np.mean(is_one & ~is_refused), np.mean(~is_one & is_refused)
    return float(miss_cost * misses + alarm_cost * alarms)


def brier_score(y: ArrayLike, risks: ArrayLike) -> float:
    """The mean squared gap between each risk and its label. Lower is better."""
    return float(np.mean((np.asarray(risks, dtype=float) - np.asarray(y)) ** 2))
