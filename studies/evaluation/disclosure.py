"""Which cells of a two-way table would describe a few people, or give them away."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from typing import TypeVar

from governance.impact.disclosure import SMALLEST_GROUP

Place = TypeVar("Place", bound=tuple[Hashable, Hashable])


def hidden_cells(people: Mapping[Place, int]) -> set[Place]:
    """The small ones, and enough others that no row's or column's total reveals a small group."""
    lines: dict[tuple[int, Hashable], list[Place]] = defaultdict(list)
    for cell in (cell for cell, size in people.items() if size):
        for line in enumerate(cell):
            lines[line].append(cell)
    hidden = {cell for cell, size in people.items() if 0 < size < SMALLEST_GROUP}

    def gives_away(cells: list[Place]) -> bool:
        unseen = sum(people[cell] for cell in cells if cell in hidden)
        return 0 < unseen < SMALLEST_GROUP and not hidden.issuperset(cells)

    while cells := next(filter(gives_away, lines.values()), None):
        hidden.add(min((cell for cell in cells if cell not in hidden), key=people.__getitem__))
    return hidden
