"""Short ways to write a factor that no published card has."""

from collections.abc import Mapping, Sequence

from scoring.engine.card import Factor, Level, Provenance
from scoring.engine.conditions import Between, When


def level(label: str, when: When, points: int = 0) -> Level:
    return Level(label=label, when=when, points=points, provenance=Provenance.LOCAL)


def categories(
    name: str, fact: str, labels: Mapping[str, str], points: Sequence[int] = ()
) -> Factor:
    cells = zip(labels.items(), points or [0] * len(labels), strict=True)
    return Factor(name=name, levels=tuple(level(text, {fact: (v,)}, n) for (v, text), n in cells))


def ladder(name: str, fact: str, edges: Sequence[int], points: Sequence[int]) -> Factor:
    """Ranges of a whole number, each from an edge. Neighbours with equal points are one level."""
    cells = zip([0, *edges], points, [None, *points], strict=False)
    starts = [(edge, n) for edge, n, before in cells if n != before]
    ends = [*(edge for edge, _ in starts[1:]), None]
    levels = [
        level(_span(start, end), {fact: _between(start, end)}, n)
        for (start, n), end in zip(starts, ends, strict=True)
    ]
    return Factor(name=name, levels=tuple(levels))


def _between(start: int, end: int | None) -> Between:
    return Between(at_least=start if start or end is None else None, below=end)


def _span(start: int, end: int | None) -> str:
    if end is None:
        return f"{start} or more"
    if end == start + 1:
        return str(start)
    return f"{start} {'or' if end == start + 2 else 'to'} {end - 1}"
