"""What an exercise asks for, written once: its inputs from the smallest up, and its rule.

Hidden tests check a function against it. Feedback finds a small failing example with it.
"""

from .cases import Case, Fault, Growing, Specification, equal_chances, located
from .draw import Draw

__all__ = ["Case", "Draw", "Fault", "Growing", "Specification", "equal_chances", "located"]
