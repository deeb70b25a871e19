"""The ways to derive a card. A recipe's module is slow to import, so it waits until it is run."""

from dataclasses import dataclass
from importlib import import_module

from django.db.models import Count

from complaints.models import Respondent
from core.errors import Refused
from core.progress import Progress, unwatched
from practitioners.vocabulary import DOCTOR, PROFESSIONS
from scoring.engine.card import Card, Kind
from scoring.models import Version, leader
from studies.findings import Findings
from studies.plan import EVERY_PROFESSION, Plan


@dataclass(frozen=True)
class Recipe:
    name: str
    title: str
    summary: str
    kind: Kind
    options: tuple[str, ...]  # the fields of a plan that it reads, beside the dates and the seed
    profession: str | None = None

    def rival_profession(self, plan: Plan) -> str | None:
        """Whose leading card a derived one must beat. With None, `leading_card` gives the usual."""
        if "profession" not in self.options:
            return self.profession
        return _most_complained_of() if plan.profession == EVERY_PROFESSION else plan.profession


RECIPES = {
    recipe.name: recipe
    for recipe in [
        Recipe(
            "prone",
            "PRONE, refitted",
            "The paper's logistic model of another complaint about a doctor within two years.",
            Kind.PRACTITIONER,
            ("bootstraps",),
            DOCTOR,
        ),
        Recipe(
            "prone-hp",
            "PRONE-HP, refitted",
            "The paper's Weibull model of repeated complaints, for every profession.",
            Kind.PRACTITIONER,
            ("bounded_only", "all_professions"),
        ),
        Recipe(
            "prone-pharm",
            "PRONE-Pharm, refitted",
            "The paper's Cox model of repeated complaints about pharmacists.",
            Kind.PRACTITIONER,
            ("bounded_only",),
            "pharmacist",
        ),
        Recipe(
            "pca",
            "PCA, refitted",
            "The paper's backward selection of what makes physicians judge a stay complex.",
            Kind.EPISODE,
            ("bootstraps",),
        ),
        Recipe(
            "fair",
            "A fair card",
            "A short card of our own design, which uses no sex, age or country of training.",
            Kind.PRACTITIONER,
            ("profession", "years_registered", "bootstraps"),
        ),
    ]
}


def derive(name: str, plan: Plan, leading: Card, progress: Progress = unwatched) -> Findings:
    from studies.cohorts.reading import read

    if name not in RECIPES:
        raise Refused(f"There is no recipe “{name}”. Choose one of {', '.join(RECIPES)}.")
    progress("Reading the records", 0)
    records = read(RECIPES[name].kind)
    module = import_module(f"{__name__}.{name.replace('-', '_')}")
    more = {"leaders": _leaders()} if "profession" in RECIPES[name].options else {}
    findings: Findings = module.derive(records, records.settle(plan), leading, progress, **more)
    return findings


def _leaders() -> dict[str, Card]:
    active = list(Version.objects.active())
    cards = {version.card.slug: version.card for version in active}
    return {name: cards[leader(Kind.PRACTITIONER, name, active)] for name in PROFESSIONS}


def _most_complained_of() -> str:
    named = Respondent.objects.counted().filter(complaint__restricted=False)
    tallies = named.values_list("practitioner__profession").annotate(complaints=Count("pk"))
    most = tallies.order_by("-complaints", "practitioner__profession").first()
    return most[0] if most and most[0] else DOCTOR
