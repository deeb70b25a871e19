from typing import Any, Self

from django.conf import settings
from django.core.validators import MaxLengthValidator
from django.db import models
from django.db.models import OuterRef, Q, Subquery
from django.urls import reverse
from django.utils import timezone

from accounts.models import Agency
from core.models import Record, Rule
from core.permissions import Actor, Can
from core.rights import Rights, rights_of
from core.subqueries import compiled
from correspondence import cases, placeholders
from correspondence.kinds import FIELDS, TO_PRACTITIONER, Field, Kind
from correspondence.sheet import Sheet, compose

MOST_COUNTED = 99


@compiled
def _unread(rights: Rights) -> models.QuerySet[Any]:
    unread = Notice.objects.visible_to(rights).filter(read=False)
    return unread.order_by().values("pk")[: MOST_COUNTED + 1]


class NoticeQuerySet(models.QuerySet["Notice"]):
    def visible_to(self, actor: Actor) -> Self:
        """Latest first. Access may have changed since a notice was made, so it is asked now."""
        case = cases.source().visible_to(actor).filter(pk=OuterRef("case_id")).order_by()
        named = self.annotate(reference=Subquery(case.values("reference")))
        seen = Q(case_id=None) | Q(reference__isnull=False)
        return named.filter(seen, user__username=actor.username).order_by("-id")

    def unread_count(self, actor: Actor) -> str:
        """Blank for none. It stops counting, because every page asks."""
        count = len(_unread(rights_of(actor)).rows())
        return f"{MOST_COUNTED}+" if count > MOST_COUNTED else str(count or "")


class Notice(models.Model):
    """A nudge inside the product. Its text names no case: `visible_to` adds the reference."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="notices")
    text = models.CharField(max_length=200)
    url = models.CharField(max_length=200)
    case_id = models.BigIntegerField(null=True, blank=True)
    at = models.DateTimeField(default=timezone.now)
    read = models.BooleanField(default=False)

    objects = NoticeQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(name="notice_by_user", fields=["user", "id"]),
            models.Index(name="notice_unread", fields=["user"], condition=Q(read=False)),
        ]

    def __str__(self) -> str:
        return self.text


class Digest(models.Model):
    """The last day whose digest was dealt with, so that nobody gets two."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True)
    day = models.DateField(null=True)

    def __str__(self) -> str:
        return f"Digest of {self.day}"


def _misused_fields(text: str, kind: str) -> str | None:
    return placeholders.problem(text, FIELDS[kind])


def reads_templates(actor: Actor) -> bool:
    return actor.can(Can.MANAGE_SETTINGS) or actor.can(Can.VIEW_AUDIT)


class LetterTemplateQuerySet(models.QuerySet["LetterTemplate"]):
    def visible_to(self, actor: Actor) -> Self:
        templates = self.order_by("id")
        return templates if reads_templates(actor) else templates.none()


class LetterTemplate(Record):
    """One for each kind of letter. A migration makes it, with the first wording."""

    kind = models.CharField(max_length=30, choices=Kind, unique=True)
    subject = models.CharField(max_length=150)
    body = models.TextField("text", validators=[MaxLengthValidator(10_000)])

    objects = LetterTemplateQuerySet.as_manager()

    rules = (Rule(("subject", "kind"), _misused_fields), Rule(("body", "kind"), _misused_fields))

    def __str__(self) -> str:
        return self.get_kind_display()

    def get_absolute_url(self) -> str:
        return reverse("letter-template", args=[self.pk])

    @property
    def fields(self) -> dict[str, Field]:
        return FIELDS[self.kind]

    def sample(self) -> Sheet:
        agency = Agency.objects.get()
        values = {name: each.sample for name, each in self.fields.items()} | {"agency": str(agency)}
        return compose(
            agency,
            recipient=values["practitioner" if self.kind in TO_PRACTITIONER else "complainant"],
            address="12 Example Street\nSampletown 3000",
            subject=placeholders.fill(self.subject, values),
            body=placeholders.fill(self.body, values),
        )
