import importlib
import pickle
import pkgutil

import numpy as np
import pytest

from decision_tree import BinaryNode, CategoryNode, Leaf, check, hidden
from decision_tree.hidden import specifications
from decision_tree.kit.calls import evaluate
from decision_tree.kit.compare import same
from decision_tree.kit.failures import CheckFailed
from decision_tree.specification import Specification, equal_chances

EVERY = {
    f"{module.name}.{name}": value
    for module in pkgutil.iter_modules(hidden.__path__)
    for name, value in vars(importlib.import_module(f"{hidden.__name__}.{module.name}")).items()
    if isinstance(value, Specification)
}


@pytest.mark.parametrize("name", EVERY)
def test_public_calls_are_not_hidden_ones_and_the_reference_obeys_them_as_code(name):
    specification = EVERY[name]
    public = specification.public(2)
    assert not {case.code for case in public} & {case.code for case in specification.hidden}
    small = [specification.grown(growing, n) for growing in specification.growing for n in (2, 3)]
    for case in [*public, *small, *map(specification.case, specification.corners(2))]:
        result = evaluate(case.code, specification.name, specification.reference)
        result = result.tolist() if isinstance(result, np.ndarray) else result
        assert not case.fault(result), case.code


def test_outside_the_grader_a_specification_is_checked_on_the_spot():
    specifications.DEPTH.check(specifications.DEPTH.reference)
    with pytest.raises(CheckFailed), check("depth"):
        specifications.DEPTH.check(lambda tree: min(specifications.DEPTH.reference(tree), 30))


def test_equal_chances_pass_and_unequal_ones_do_not():
    fair = dict.fromkeys("ab", 0.5)
    assert equal_chances({"a": 520, "b": 480}, fair, "uneven") is None
    assert equal_chances({"a": 600, "b": 400}, fair, "uneven").startswith(
        "uneven\n'a' comes up 600"
    )
    assert equal_chances({"a": 500, "b": 499, "c": 1}, fair, "uneven")


def test_a_very_deep_tree_can_be_shown_and_pickled():
    tree = small = CategoryNode(0, {"a": Leaf(1)}, "b")
    assert repr(small) == "CategoryNode(dim=0, branches={'a': Leaf(label=1)}, default='b')"
    assert same(pickle.loads(pickle.dumps(small)), small)
    for level in range(1499):
        tree = BinaryNode(0, level, Leaf(level), tree)
    assert repr(pickle.loads(pickle.dumps(tree))) == repr(tree) and repr(tree).count("Leaf") == 1500
