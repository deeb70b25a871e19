"""What the editor says about a draft as a whole."""

from collections.abc import Iterator

from governance.editor.controls import title
from practitioners.vocabulary import PROFESSIONS
from scoring.engine.card import Card, Origin
from scoring.engine.conditions import AboveCutoff, Between, Includes, When


def described(card: Card, when: When) -> list[str]:
    lines = []
    for name, test in when.items():
        fact = card.timeline.FACTS[name]
        if isinstance(test, Between):
            ends = {"from": test.at_least, "below": test.below}
            words = [f"{word} {end:.12g}" for word, end in ends.items() if end is not None]
        elif isinstance(test, AboveCutoff):
            words = [f"{'above' if test.above_cutoff else 'not above'} the cut-off"]
        else:
            codes = test.includes if isinstance(test, Includes) else test
            words = [(fact.choices or {}).get(code, code) for code in codes]
        lines.append(f"{title(name, fact)}: {', '.join(words)}")
    return lines


def warnings(card: Card) -> Iterator[str]:
    if card.origin is Origin.ADAPTED:
        yield (
            "This draft departs from the paper in its points or in whom it scores, so no published"
            " risk, sensitivity or predictive value is shown. Undoing that brings them back."
        )
        if card.notes:
            yield "Its notes are shown with it. Check that they are still true."
    if untiered := [PROFESSIONS[name] for name in card.leads if not card.thresholds_for(name)]:
        yield f"It would lead with no threshold, and so flag nobody, for: {', '.join(untiered)}."
