"""Keep the student's order of cells, but move the instructor's to where they work."""

from nbformat import NotebookNode

from ..notebook.cells import defined_functions, grade_id, role
from ..notebook.master import Master


def in_working_order(
    rebuilt: dict[int, NotebookNode],
    found_at: dict[int, float],
    own: list[tuple[float, NotebookNode]],
    master: Master,
) -> tuple[list[NotebookNode], bool]:
    """All the cells in order, and whether any had to move. Keys are places in the master."""
    positions, previous = {}, -1.0
    for place in range(len(master.full.cells)):  # A missing cell goes after its predecessor.
        previous = positions[place] = found_at.get(place, previous)
    code = [place for place, cell in rebuilt.items() if cell.cell_type == "code"]

    earliest = float("inf")
    for place in reversed(code):  # Setup goes before what followed it, but after what it may need.
        if role(rebuilt[place]) == "locked":
            answers = [positions[p] for p in code if p < place and role(rebuilt[p]) == "answer"]
            positions[place] = min(positions[place], max([earliest, *answers]))
        earliest = min(earliest, positions[place])

    needed = nearest = -1.0
    for place in code:  # A test goes after its answer, and after every earlier function.
        cell = rebuilt[place]
        if role(cell) == "test":
            positions[place] = max(positions[place], needed, nearest)
        elif role(cell) == "locked" or defined_functions(master.solutions[grade_id(cell)]):
            needed = max(needed, positions[place])
        nearest = positions[place]

    ranked = [(positions[place], place, cell) for place, cell in rebuilt.items()]
    ranked += [(position, -1, cell) for position, cell in own]
    moved = any(positions[place] != found_at.get(place, positions[place]) for place in code)
    return [cell for *_, cell in sorted(ranked, key=lambda item: item[:2])], moved
