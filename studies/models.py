from functools import cached_property, lru_cache
from typing import Any, Self

from django.db import models, transaction
from django.db.models import Q
from django.urls import reverse

from audit import services as audit
from audit.models import About, Verb
from core.jobs import Job
from core.permissions import SYSTEM, Actor, Can
from governance.models import Proposal
from scoring.engine.card import Card, RiskBand
from scoring.models import Version, parse
from scoring.services import digest_of
from studies import notices
from studies.findings import Findings
from studies.plan import Plan
from studies.recipes import RECIPES

_parse = lru_cache(maxsize=16)(Findings.model_validate_json)


class Status(models.TextChoices):
    RUNNING = "running"
    FAILED = "failed"
    FINISHED = "finished"


class StudyQuerySet(models.QuerySet["Study"]):
    def visible_to(self, actor: Actor) -> Self:
        """Latest first. A study leaves out whatever any of its readers may not know about."""
        studies = self.select_related("version").order_by("-id")
        return studies if actor.can(Can.VIEW_STUDIES) else studies.none()

    def in_brief(self) -> Self:
        return self.defer("document")


class Study(Job):
    """Validates `version` or `draft`. With a recipe, it derives `draft` to beat `version`."""

    version = models.ForeignKey(Version, models.PROTECT, null=True, blank=True, related_name="+")
    draft = models.ForeignKey(Proposal, models.PROTECT, null=True, blank=True, related_name="+")
    draft_as_tested = models.TextField(blank=True, help_text="A copy, since a draft can change.")
    recipe = models.SlugField(blank=True, db_index=False)
    settings = models.JSONField(help_text="The plan as it was asked for.")
    repeats = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="+")
    month = models.DateField(null=True, blank=True, help_text="Of a monthly check: its first day.")

    # Text, because PostgreSQL's JSON would lose the order of keys.
    document = models.TextField(blank=True, help_text="The findings.")
    # From the findings, so that a list need not read them.
    c_statistic = models.FloatField(null=True, blank=True)
    recommended = models.BooleanField(null=True, blank=True)
    drifted = models.BooleanField(null=True, blank=True)

    objects = StudyQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "studies"
        constraints = [
            models.UniqueConstraint(name="study_once_a_month", fields=["version", "month"]),
            models.CheckConstraint(
                name="study_has_one_card",
                condition=Q(version__isnull=False, draft_as_tested="")
                | Q(version=None, draft__isnull=False) & ~Q(draft_as_tested=""),
            ),
            models.CheckConstraint(
                name="study_ends_one_way",
                condition=Q(finished_at=None, document="", problem="")
                | Q(finished_at__isnull=False) & (Q(document="") ^ Q(problem="")),
            ),
        ]

    def __str__(self) -> str:
        return f"Study {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("study", args=[self.pk])

    @property
    def card(self) -> Card:
        """The one validated, or the one to beat."""
        return self.version.card if self.version else parse(self.draft_as_tested)

    @property
    def card_name(self) -> str:
        return str(self.version or f"{self.card.name} draft {self.draft_id}")

    @property
    def title(self) -> str:
        if self.recipe:
            return RECIPES[self.recipe].title
        return f"{'Monthly check' if self.month else 'Validation'} of {self.card_name}"

    @property
    def status(self) -> Status:
        if not self.finished_at:
            return Status.RUNNING
        return Status.FAILED if self.problem else Status.FINISHED

    @property
    def findings(self) -> Findings | None:
        return _parse(self.document) if self.document else None

    @property
    def plan(self) -> Plan:
        """With the dates that the records gave, once it has run."""
        return self.findings.plan if self.findings else Plan.model_validate(self.settings)

    def record(self, verb: Verb, actor: Actor, **detail: Any) -> None:
        detail = {"study": self.pk, "title": self.title, **detail}
        audit.record(actor, verb, About.SCORECARD, self.card.slug, detail)

    @transaction.atomic
    def finish(self, problem: str = "") -> None:
        super().finish(problem)
        found = {"digest": digest_of(self.document), "draft": self.draft_id}
        self.record(Verb.STUDY_FINISHED, SYSTEM, **({"problem": problem} if problem else found))
        notices.tell_of_end(self)


class LocalRisks(models.Model):
    """What a version's bands have meant in this agency. Only shares, so anyone may see them."""

    version = models.OneToOneField(Version, models.PROTECT, primary_key=True, related_name="+")
    study = models.ForeignKey(Study, models.PROTECT, related_name="+")
    start = models.DateField()
    end = models.DateField()
    bands = models.JSONField()

    class Meta:
        verbose_name_plural = "local risks"

    def __str__(self) -> str:
        return f"Local risks of {self.version}"

    @cached_property
    def by_scores(self) -> dict[tuple[int, int], RiskBand]:
        return {band.scores: band for band in map(RiskBand.model_validate, self.bands)}
