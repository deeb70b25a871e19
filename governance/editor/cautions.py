"""What the editor says about a draft as a whole."""

from collections.abc import Iterator

from governance.vetting import span_of
from practitioners.vocabulary import PROFESSIONS
from scoring import cards
from scoring.engine.card import Card, Origin
from scoring.engine.receipt import span


def cautions(card: Card) -> Iterator[str]:
    if card.origin is Origin.ADAPTED:
        yield (
            "This draft departs from the paper in its points, its outcome or whom it scores, so no"
            " published risk, sensitivity or predictive value is shown. Undoing that brings them"
            " back."
        )
        if (outcome := cards.published(card.slug).outcome) not in {None, card.outcome}:
            yield f"The paper's outcome is “{outcome}”."
        if card.notes:
            yield "Its notes are shown with it. Check that they are still true."
        yield from _spans_left_behind(card)
    if untiered := [PROFESSIONS[name] for name in card.leads if not card.thresholds_for(name)]:
        yield f"It would lead with no threshold, and so flag nobody, for: {', '.join(untiered)}."


def _spans_left_behind(card: Card) -> Iterator[str]:
    for factor in card.factors:
        for level in filter(cards.spans_the_others, factor.levels):
            if level.low < level.high and (level.low, level.high) != span_of(factor.levels):
                yield (
                    f"{factor.name}: “{level.label}” gives {span(level.low, level.high)}, and the"
                    f" other levels now span {span(*span_of(factor.levels))}."
                )
