"""The agency's statement on automated scoring. The page, the PDF and the API share these words."""

from collections.abc import Iterator, Sequence

from django.utils import timezone

from accounts.models import Agency
from correspondence.report import Block, Bullets, Column, Facts, Heading, Report, Table, Text
from correspondence.sheet import long_date
from governance.statement.rules import InForce, StatedFactor
from governance.wording import ORIGINS, figure, professions_in_words
from interventions.documents.statement import MEANINGS
from interventions.planning import FOLLOW_UP_WINDOW
from practitioners.vocabulary import PROFESSIONS
from scoring.engine.card import PROVENANCES, Kind
from scoring.engine.complaints import RECENT_YEARS
from scoring.engine.demographics import TRAITS
from scoring.engine.receipt import span
from scoring.engine.tiers import FOLLOW_UP, TIERS

TITLE = "Statement on automated scoring"
FOLLOWS = {**MEANINGS, FOLLOW_UP: "Arranging a follow-up of your care after you leave hospital."}
CARD_COLUMNS = [
    Column("Scorecard", 26),
    Column("In force since", 22),
    Column("Raises flags for", 52),
]
POINT_COLUMNS = [
    Column("Input", 21),
    Column("Level", 22),
    Column("Condition", 34),
    Column("Source", 13),
    Column("Points", 10, numeric=True),
]
TIER_COLUMNS = [
    Column("Tier", 13),
    Column("From", 10),
    Column("For", 33),
    Column("A person considers", 44),
]
IN_SHADOW = "Nobody. It is worked out and shown to staff, and raises no flag."

DECIDING = [
    "A score that reaches a tier raises a flag, which asks a person to look. Nothing is sent,"
    " required or referred on a score alone, and a score is not a finding against anyone.",
    "That person decides whether to act, and records the reasons. They may do less or more than"
    " the tier suggests, or nothing.",
    "A complaint counts whatever its outcome, unless it is excluded as a duplicate, misattributed"
    f" or vexatious. A practitioner has a tier only with a counted complaint in the last"
    f" {RECENT_YEARS} years, so sex, age or training alone never raises a flag.",
    "A hospital stay is flagged only while the patient is in hospital, or within"
    f" {FOLLOW_UP_WINDOW.days} days of leaving.",
]
RANGES = (
    "A score is a range where an input is not recorded, or where a scorecard has no exact figure."
    " Nothing that is missing is guessed. The tier follows the low end, so points that are not"
    " certain never raise a flag."
)
RIGHTS = [
    "A practitioner may ask the agency for a statement of their score. It shows each point, the"
    " records behind it and the version of the scorecard.",
    "A practitioner may dispute their score by writing to the agency. Once the dispute is recorded,"
    " any action on the score is held until a supervisor has answered it, with reasons.",
    "If a record is corrected, the score is worked out again, and any action that rested on it is"
    " reviewed.",
    "A new version of a scorecard does not rewrite earlier scores or decisions.",
]


def statement(rules: Sequence[InForce]) -> Report:
    today, changed = long_date(timezone.localdate()), long_date(max(each.since for each in rules))
    return Report(
        title=TITLE,
        subtitle=f"The rules in force on {today}. They last changed on {changed}.",
        blocks=list(_blocks(rules)),
        footer=f"{TITLE}, {today}",
    )


def _blocks(rules: Sequence[InForce]) -> Iterator[Block]:
    yield Text(
        f"{Agency.objects.get().name or 'This agency'} uses scorecards to choose which records a"
        " person should look at. A scorecard is a table of points, which a computer adds up."
        " This statement gives every table in full."
    )
    yield Heading("The scorecards in force")
    yield Table(CARD_COLUMNS, [[str(r.version), long_date(r.since), _whom(r)] for r in rules])
    yield Heading("Sex, age and country of training")
    columns = [Column("Scorecard", 26), *(Column(t.capitalize(), 24) for t in TRAITS.values())]
    yield Table(
        columns,
        [[r.card.name, *("Used" if u else "Not used" for u in r.traits.values())] for r in rules],
    )
    yield Heading("A person decides")
    yield Bullets(DECIDING)
    yield Heading("When something is not known")
    yield Text(RANGES)
    yield Heading("Your rights")
    yield Bullets(RIGHTS)
    yield Heading("Where the points come from")
    yield Bullets([f"{source.title()}: {meaning}." for source, meaning in PROVENANCES.items()])
    for each in rules:
        yield from _card(each)


def _whom(rules: InForce) -> str:
    if not rules.thresholds:
        return IN_SHADOW
    if rules.card.subject is Kind.EPISODE:
        return "Hospital stays"
    return professions_in_words(
        [name for name in rules.leads_for if name not in rules.never_flagged]
    )


def _card(rules: InForce) -> Iterator[Block]:
    card = rules.card
    yield Heading(str(rules.version))
    yield Text(card.summary)
    facts = card.timeline.FACTS
    cutoffs = [
        (f"Cut-off for {facts[name].label.lower()}", _cutoff(card.cutoffs.get(name)))
        for name in card.cutoff_facts
    ]
    about = [
        ("Applies to", rules.applies_to),
        ("Inputs", ", ".join(rules.inputs)),
        *cutoffs,
        ("Source", f"{card.citation.rstrip('.')}. {ORIGINS[card.origin]}"),
    ]
    yield Facts([(label, value) for label, value in about if value])
    yield from _tiers(rules)
    yield Heading("Points", minor=True)
    yield Table(POINT_COLUMNS, [row for factor in rules.factors for row in _points(factor)])


def _tiers(rules: InForce) -> Iterator[Block]:
    yield Heading("What follows", minor=True)
    if not rules.thresholds:
        yield Text("Nothing. This scorecard raises no flag.")
        return
    rows = [
        [
            TIERS[each.tier],
            str(each.at_least),
            professions_in_words(
                [p for p in rules.leads_for if p in (each.professions or PROFESSIONS)]
            )
            or _whom(rules),
            FOLLOWS[each.tier],
        ]
        for each in rules.thresholds
    ]
    yield Table(TIER_COLUMNS, rows)
    if rules.never_flagged:
        yield Text(
            f"It has no tier, and raises no flag, for: {professions_in_words(rules.never_flagged)}."
        )


def _cutoff(value: float | None) -> str:
    return "Not set, so these points are a range" if value is None else figure(value)


def _points(stated: StatedFactor) -> Iterator[list[str]]:
    name = stated.factor.name
    if stated.factor.looks_for_codes and len(stated.levels) > 1:
        name += " (the first level that fits, or else 0)"
    for n, (level, condition) in enumerate(stated.levels):
        points = span(level.low, level.high)
        yield ["" if n else name, level.label, condition, level.provenance.title(), points]
