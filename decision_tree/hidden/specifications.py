"""Each exercise's specification. It may check only what the exercise's text states."""

import functools
import math
from collections import Counter
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from .. import solutions
from ..kit import same_rules_as
from ..specification import Case, Draw, Growing, Specification, equal_chances
from . import entropy, forests, greedy_search, inputs, pruning, tree_building
from .inputs import code


def specify(name: str, generator: Any, rule: Any = None, **options: Any) -> Specification:
    return Specification(name, generator, solutions.FUNCTIONS[name], rule, **options)


def labels_growing(arguments: str, rows: int = 2000) -> list[Growing]:
    """`arguments` has `{y}` for the labels, and `{n}` for their number."""
    many, rare = "np.arange({n})", "np.arange({n}) // ({n} - 1)"
    return [
        Growing("{} classes", code(arguments.replace("{y}", many)), min(rows, 300)),
        Growing("{} rows", code(arguments.replace("{y}", rare)), rows),
    ]


# A column with another value in each row, and tables in which only the last column or row tells.
LINE = "np.arange({n})[:, None]"
LAST_COLUMN = Growing("{} columns", code("np.eye(2, {n}, {n} - 1), np.array([1, 0])"), 70)
LAST_ROW = Growing("{} rows", code("np.eye({n}, 1, 1 - {n}), np.arange({n}) // ({n} - 1)"), 1500)
MANY_CUTS = Growing("{} rows", code(f"{LINE}, np.arange({{n}}) // ({{n}} - 1)"), 120)
STRIPES = Growing("{} rows", code(f"{LINE}, np.arange({{n}}) % 2"), 26)
TABLES = [LAST_COLUMN, LAST_ROW, MANY_CUTS]


def split_growing(labels: str) -> str:
    return f"next(split_generator(np.arange({{n}})[:, None] > 0, {labels}))"


# warmup

IMPURITY = specify(
    "impurity",
    lambda draw: (y := draw.labels(), *draw.choice((), (None,), (Counter(y.tolist()),))),
    growing=labels_growing("{y}") + labels_growing("{y}, Counter({y})"),
    times=2,
)
WEIGHTED_IMPURITY = specify(
    "weighted_impurity",
    lambda draw: (inputs.split(draw, draw.labels(draw.size + 1)),),
    growing=labels_growing(split_growing("{y}")),
)

# entropy

ENTROPY = specify("entropy", lambda draw: (draw.labels(),), growing=labels_growing("{y}"))
LOPSIDED = "np.array(['a'] * ({n} - 1) + ['b'])"
COLUMNS = [
    *labels_growing("np.array(['a', 'b'] * {n})[:{n}], {y}", rows=250),
    Growing("{} values", code("np.arange({n}).astype(str), np.arange({n}) % 2"), 70),
    Growing(
        "{} pairs of rows",
        code("np.repeat(['a', 'b'], 2 * {n} + 1), np.arange(4 * {n} + 2) % 2"),
        20,
    ),
    Growing("{} rows", code(LOPSIDED + ", np.arange({n}) // ({n} - 1)"), 400),
]
INFORMATION_GAIN = specify("information_gain", inputs.word_column, growing=COLUMNS)
GAIN_RATIO = specify(
    "gain_ratio",
    inputs.word_column,
    growing=[*COLUMNS[2:], Growing("{} rows", code(LOPSIDED + ", np.arange({n}) % 3"), 600)],
)
PREDICT_CATEGORIES = specify(
    "predict",
    lambda draw: (
        inputs.word_tree(draw, columns := draw.count(3)),
        draw.array(inputs.WORDS[: draw.choice(2, 4, 6)], draw.count(6), columns),
    ),
    growing=[Growing("depth {}", lambda n: (inputs.word_chain(n), np.full((1, n), "a")), 40)],
)
ID3 = specify(
    "id3",
    inputs.word_table,
    entropy.is_exact_id3_tree,
    growing=[
        Growing("{} columns", code("np.eye(2, {n}, {n} - 1).astype(str), np.array([1, 0])"), 70),
        Growing(
            "depth {}", code("np.eye({n} + 1, {n}).astype(str), np.arange({n} + 1) // {n}"), 13
        ),
        Growing("{} rows", code("np.eye({n}, 1).astype(str), np.minimum(np.arange({n}), 1)"), 400),
        Growing("{} values", code(f"{LINE}.astype(str), np.arange({{n}}) % 2"), 40),
    ],
)
RULES = specify(
    "rules",
    lambda draw: (inputs.word_tree(draw, draw.count(3)),),
    lambda result, tree: same_rules_as(solutions.rules(tree))(result),
    growing=[Growing("depth {}", lambda n: (inputs.word_chain(n),), 24)],
)

# tree_building

DEEP = Growing("depth {}", lambda n: (inputs.zigzag(n), np.array([[0.0]])), 60)
PREDICT = specify(
    "predict",
    lambda draw: inputs.tree_and_table(draw)[:2],
    growing=[DEEP, Growing("{} rows", code(f"BinaryNode(0, 0.5, Leaf(0), Leaf(1)), {LINE}"), 1100)],
)
DEPTH = specify(
    "depth",
    lambda draw: (inputs.tree(draw, 2, [0.0, 0.5, 2.0]),),
    growing=[Growing("depth {}", lambda n: (inputs.zigzag(n),), 60)],
    corners=lambda seed: [(inputs.bushy_and_deep(seed, left),) for left in (True, False)],
)
BEST_SPLIT = specify("best_split", inputs.table, tree_building.is_best_split, growing=TABLES)
BUILD_TREE = specify(
    "build_tree",
    lambda draw: (*inputs.table(draw), *inputs.limit(draw)),
    tree_building.is_greedy_tree,
    growing=[LAST_COLUMN, LAST_ROW, STRIPES._replace(tested=False)],
    largest=11,
)

# greedy_search


def yes_no_tree_and_table(draw: Draw) -> tuple:
    X, y = inputs.table(draw, (0, 1))
    return inputs.tree(draw, X.shape[1], [0.5], once=draw.choice(True, True, False)), X, y


def yes_no_search(draw: Draw, limits: tuple[int, ...]) -> tuple:
    X, y = inputs.table(draw, (0, 1), columns=3)
    return X, y, draw.choice(*limits[: 3 if X.shape[1] == 3 else None])


def scores(draw: Draw) -> tuple:
    start, gap = draw.choice(0.0, 0.25, 0.6), draw.choice(0.125, 1e-5, 3e-9, 6e-10, 1e-12)
    field = draw.array([start + gap * n for n in range(4)], draw.size)
    return draw.choice(*field.tolist()), field


def is_exact_count(count: Any, *sizes: int) -> str | None:
    return None if count == solutions.count_trees(*sizes) else "the count is not exactly right"


ALL_TREES = specify(
    "all_trees",
    lambda draw: yes_no_search(draw, (1, 1, 2, 2, 3)),
    greedy_search.is_every_tree,
    growing=[
        Growing("{} columns", code("np.eye(2, {n}, dtype=int), np.array([1, 0]), 1"), 20),
        Growing("{} columns", code("np.eye(2, {n}, dtype=int), np.array([1, 0]), 3"), 3, False),
    ],
    largest=6,
)
SCORED = [
    Growing("depth {}", inputs.yes_no_chain, 24),
    *labels_growing("Leaf(0), np.zeros(({n}, 1), int), {y}"),
]
TOTAL_IMPURITY = specify("total_impurity", yes_no_tree_and_table, growing=SCORED)
NUMBER_RIGHT = specify("number_right", yes_no_tree_and_table, growing=SCORED, times=2)
RANK = specify(
    "rank", scores, growing=[Growing("{} scores", code("0.5, 0.5 - np.arange({n}) / 1e4"), 1500)]
)
COUNT_TREES = specify(
    "count_trees",
    lambda draw: (draw.count(12, 0), draw.count(6, 0)),
    is_exact_count,
    growing=[
        Growing("depth {}", code("{n} + 1, {n}"), 6),
        Growing("{} columns", code("{n}, 2"), 70),
    ],
)
LOWEST_IMPURITY = specify(
    "lowest_impurity",
    lambda draw: yes_no_search(draw, (0, 1, 2, 2, 3, 5)),
    growing=[
        Growing(
            "depth {}", code("np.eye({n} + 1, {n}, dtype=int), np.arange({n} + 1), {n}"), 5, False
        ),
        Growing("{} columns", code("np.eye(2, {n}, {n} - 1, int), np.array([1, 0]), 1"), 20),
        Growing("{} further columns", inputs.xor_among_decoys, 7),
    ],
    largest=11,
)

# pruning


def grown_with_validation(draw: Draw) -> tuple:
    """Some validation values lie on thresholds."""
    tree, X, y = inputs.grown(draw, lone_leaf=draw.size < 3)
    values = np.linspace(X.min(), X.max(), 2 * len(np.unique(X)) - 1).tolist()
    return tree, X, y, draw.array(values, rows := draw.count(8), X.shape[1]), draw.labels(rows)


STRIPED = Growing("depth {}", inputs.striped, 24)
HALVES = Growing(
    "{} rows of each label",
    code(
        "BinaryNode(0, 0.5, Leaf(0), Leaf(1)), np.repeat([[0], [1]], {n}, 0), np.repeat([0, 1], {n})"
    ),
    1100,
    tested=False,
)
COUNT_ERRORS = specify(
    "count_errors", inputs.tree_and_table, growing=[STRIPED, *SCORED[1:]], times=2
)
REDUCED_ERROR_PRUNE = specify(
    "reduced_error_prune",
    grown_with_validation,
    pruning.is_pruned,
    corners=lambda seed: [
        (*inputs.on_a_threshold(seed), np.array([[0.0], [2.0]]), np.array([0, seed + 1]))
    ],
    growing=[Growing("depth {}", lambda n: (*inputs.striped(n), *inputs.striped(n)[1:]), 12)],
    largest=11,
)
with_a_question = functools.partial(inputs.grown, lone_leaf=False)
LINK_STRENGTH = specify("link_strength", with_a_question, growing=[STRIPED, HALVES])
WEAKEST_LINK = specify(
    "weakest_link",
    with_a_question,
    pruning.is_weakest_link,
    growing=[STRIPED._replace(largest=12), HALVES, Growing("depth {}", inputs.close_links, 12)],
    largest=11,
)
WEIGHTED_VARIANCE = specify(
    "weighted_variance",
    lambda draw: (
        inputs.split(
            draw,
            draw.array(draw.choice((0, 1, 7), (-2.5, 0.1, 0.25, 30.0), (900, 2000)), draw.size + 1),
        ),
    ),
    growing=[Growing("{} rows", code(split_growing("np.arange({n}) % 7")), 1500)],
)
BUILD_REGRESSION_TREE = specify(
    "build_regression_tree",
    lambda draw: (X := inputs.table(draw)[0], inputs.targets(draw, len(X)), *inputs.limit(draw)),
    pruning.is_regression_tree,
    corners=lambda seed: [
        f"np.arange(2)[:, None], np.array([1e6, 1e6 + {seed % 7 + 1}])",
        # The mean of equal fractions may round to another number.
        *(f"np.arange({n})[:, None] + {seed}, np.full({n}, {v})" for n, v in [(3, 0.1), (6, 0.7)]),
    ],
    growing=[LAST_COLUMN, LAST_ROW, STRIPES._replace(tested=False)],
    largest=11,
)

# forests


def over_many(calls: int, outcome: str, seed: int, loop: str = "") -> str:
    """Code that counts an outcome over many calls, which share one `rng`."""
    rngs = f"[np.random.default_rng({seed})] * {calls}"
    return f"Counter({outcome} for rng in {rngs}{loop})"


def same_seed(call: str, seed: int) -> Case:
    code = f"[{call} for rng in map(np.random.default_rng, [{seed}, {seed}])]"
    said = "the same seed must give the same result, so take all chance from rng"
    hint = "Look for `random`, `np.random` or a new generator in your code, and use `rng` instead."
    return Case(code, lambda two: None if repr(two[0]) == repr(two[1]) else said, hint=hint)


def bootstrap_trials(seed: int) -> list[Case]:
    mixes = {
        mix: 6 / math.prod(map(math.factorial, Counter(mix).values())) / 27
        for mix in combinations_with_replacement(range(3), 3)
    }
    repeats = "rows are repeated more or less often than drawing with replacement repeats them"
    uneven = "some rows are likelier than others"
    return [
        same_seed("list(bootstrap(8, rng))", seed),
        Case(
            f"[(bootstrap(1000, rng), rng.random())[1] in np.random.default_rng({seed}).random(9) "
            f"for rng in [np.random.default_rng({seed})]]",
            lambda unused: (
                "1,000 rows were drawn, but rng has hardly been used" if unused[0] else None
            ),
            hint="Draw the rows straight from `rng`, and make no other generator.",
        ),
        Case(  # The standard error is 31.
            f"len(set(bootstrap(10_000, np.random.default_rng({seed}))))",
            lambda count: (
                None if abs(count - 6321) < 200 else f"{repeats}\nAbout 6,321 should differ."
            ),
        ),
        *(
            Case(
                over_many(calls, "int(row)", seed, f" for row in bootstrap({n}, rng)"),
                lambda counts, n=n: equal_chances(counts, dict.fromkeys(range(n), 1 / n), uneven),
            )
            for n, calls in [(7, 600), (100, 200), (300, 60)]
        ),
        Case(
            over_many(2000, "tuple(sorted(map(int, bootstrap(3, rng))))", seed),
            lambda counts: equal_chances(counts, mixes, "the rows are not drawn each on its own"),
        ),
    ]


def random_tree_trials(seed: int) -> list[Case]:
    def counted(calls: int, outcome: str, X: str, drawn: int, chances: dict[Any, float]) -> Case:
        tree = f"random_tree(np.array({X}), np.array([0, 1]), {drawn}, rng)"
        said = "some draws of columns are likelier than others"
        return Case(
            over_many(calls, outcome.format(tree), seed),
            lambda counts: equal_chances(counts, chances, said),
        )

    triplets = "np.arange(60)[:, None] * [1, 2, 4], np.arange(60) // 3 * 2 + np.arange(60) % 3 % 2"
    return [
        same_seed(
            "random_tree(np.arange(6).repeat(3).reshape(6, 3), np.arange(6) % 2, 1, rng)", seed
        ),
        counted(300, "{}.dim", "[[0, 0, 0], [1, 1, 1]]", 1, dict.fromkeys(range(3), 1 / 3)),
        counted(
            200,
            "isinstance({}, Leaf)",
            "[[0, 0, 0, 0], [0, 1, 0, 1]]",
            2,
            {True: 1 / 6, False: 5 / 6},
        ),
        Case(
            f"random_tree({triplets}, 1, np.random.default_rng({seed}))",
            forests.is_drawn_afresh,
            [np.eye(3)],
        ),
    ]


def table_and_draw(draw: Draw) -> tuple:
    X, y = inputs.table(draw)
    return X, y, draw.count(X.shape[1]), draw.rng()


def ballots(draw: Draw) -> np.ndarray:
    trees, rows = draw.count(9), draw.count(5)
    return draw.labels(trees * rows).reshape(trees, rows)


def election(draw: Draw) -> tuple:
    trees, rows = draw.count(16) + draw.count(6, 0), draw.count(5, 2)
    samples = draw.array(range(draw.choice(rows, rows, 1, 2)), trees, rows)
    if all(len({*sample}) == rows for sample in samples.tolist()):
        samples[0, 0] = samples[0, 1]  # At least one row is not skipped.
    return draw.labels(trees * rows).reshape(trees, rows), samples, draw.labels(rows)


FAST_BEST_SPLIT = specify(
    "fast_best_split",
    inputs.table,
    forests.is_best_question,
    growing=[
        *TABLES,
        Growing(
            "{} rows",
            code(f"{LINE}, np.arange({{n}}) * 2 // {{n}}"),
            400_000,
            tested=False,
            has_ties=False,
        ),
        Growing("{} classes", code(f"{LINE} // 2, np.arange({{n}})"), 40),
    ],
)
BOOTSTRAP = specify(
    "bootstrap",
    lambda draw: (draw.size, draw.rng()),
    forests.is_sample,
    growing=[Growing("{} rows", code("{n}, np.random.default_rng(0)"), 70_000)],
    corners=bootstrap_trials,
)
RANDOM_TREE = specify(
    "random_tree",
    table_and_draw,
    forests.is_random_tree,
    growing=[
        Growing("{} rows", code(f"{LINE}, np.arange({{n}}) % 2, 1, np.random.default_rng(0)"), 26)
    ],
    corners=random_tree_trials,
    largest=11,
)
VOTE = specify(
    "vote",
    lambda draw: (ballots(draw),),
    forests.is_vote,
    times=2,
    growing=[
        Growing("{} votes for the winner", code("np.array([[0]] * ({n} // 3) + [[1]] * {n})"), 300),
        Growing("{} rows", code("np.arange({n})[None]"), 300),
    ],
)
OUT_OF_BAG_ERROR = specify(
    "out_of_bag_error",
    election,
    forests.is_out_of_bag_error,
    growing=[
        Growing(
            "{} rows", code("np.ones((1, {n}), int), np.zeros((1, {n}), int), np.arange({n})"), 300
        ),
        Growing(
            "{} votes for the winner",
            code(
                "np.array([[0, 0]] * ({n} // 3) + [[1, 1]] * {n}), "
                "np.zeros(({n} // 3 + {n}, 2), int), np.array([1, 1])"
            ),
            300,
        ),
    ],
)
FEATURE_IMPORTANCE = specify(
    "feature_importance",
    lambda draw: draw.choice(inputs.reached, inputs.grown)(draw),
    growing=[STRIPED, HALVES],
    corners=lambda seed: [inputs.xor_tree(seed)],
)
