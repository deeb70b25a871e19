from typing import Any

from django import forms
from django.utils import timezone

from complaints.letters.forms import LetterForm
from complaints.models.complaint import MAX_TEXT_LENGTH
from core.forms import AttachmentField, date_field, text_field
from interventions.models import Flag, Intervention
from interventions.models.flags import MAX_REASON_LENGTH, Outcome
from interventions.moves import Move
from interventions.services import courses
from interventions.services.decisions import other_tiers
from interventions.vocabulary import MAX_NAME_LENGTH
from scoring.engine.tiers import rank

KEYS: dict[str, str] = {Outcome.ACCEPTED: "a", Outcome.DEFERRED: "d", Outcome.DISMISSED: "x"}
MOVING = [Outcome.RAISED, Outcome.LOWERED]


def _revision() -> forms.IntegerField:
    return forms.IntegerField(widget=forms.HiddenInput)


class DecisionForm(forms.Form):
    """One list of choices, each of which is an outcome and, after a colon, any tier."""

    revision = _revision()
    outcome = forms.ChoiceField(label="Decision", widget=forms.RadioSelect)
    until = date_field("Defer until", required=False)
    reason = text_field("Reason", max_length=MAX_REASON_LENGTH)

    def __init__(self, *args: Any, flag: Flag, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        moves = {
            f"{outcome}:{tier}": f"{outcome.label} to {label}"
            for outcome in MOVING
            for tier, label in other_tiers(flag, outcome).items()
        }
        self.options = {
            Outcome.ACCEPTED.value: f"Accept: {flag.get_tier_display()}",
            **moves,
            **{outcome.value: outcome.label for outcome in [Outcome.DEFERRED, Outcome.DISMISSED]},
        }
        self.fields["outcome"].choices = self.options  # type: ignore[attr-defined]

    @property
    def keyed_options(self) -> list[tuple[str, str, str]]:
        """Each with the key that picks it. Another tier's is its rank."""
        return [
            (value, label, KEYS.get(value) or str(rank(value.partition(":")[2])))
            for value, label in self.options.items()
        ]

    @property
    def decision(self) -> dict[str, Any]:
        outcome, _, tier = self.cleaned_data["outcome"].partition(":")
        until = self.cleaned_data["until"] if outcome == Outcome.DEFERRED else None
        return {**self.cleaned_data, "outcome": outcome, "tier": tier, "until": until}


class SeenField(forms.MultipleChoiceField):
    """Each value is a flag's id and its revision. The service judges them."""

    def clean(self, value: Any) -> dict[int, int]:
        try:
            return {int(pk): int(seen) for pk, seen in (each.split(":") for each in value or [])}
        except ValueError:
            raise forms.ValidationError("The list of flags could not be read.") from None


class BatchForm(forms.Form):
    flags = SeenField(label="Flags")
    reason = text_field("Reason, for every one", max_length=MAX_REASON_LENGTH)
    confirm_told = forms.BooleanField(
        label="I confirm that they were told of their imported complaints",
        required=False,
        help_text="A letter never reveals a complaint of which the practitioner was not told.",
    )
    approve = forms.BooleanField(
        label="Approve the standard letter for each",
        required=False,
        help_text="Otherwise each letter waits to be edited and approved by itself.",
    )
    by_email = forms.BooleanField(
        label="Email the approved letters",
        required=False,
        help_text="Those with no email address are left for you to post.",
    )


class MissiveForm(LetterForm):
    revision = _revision()


class StepForm(forms.Form):
    """Has the fields that a move asks for."""

    def __init__(self, *args: Any, intervention: Intervention, move: Move, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, label in move.asks.items():
            field = self.fields[name] = _field(intervention, name)
            field.required = name in move.needs
            field.label = label if field.required or name == "file" else f"{label} (optional)"
        if move.on_what_was_seen:
            self.fields["revision"] = _revision()


def _field(intervention: Intervention, name: str) -> forms.Field:
    now = getattr(intervention, name) if name in courses.STORED else None
    match name:
        case "text":
            return text_field(name, rows=5, max_length=MAX_TEXT_LENGTH)
        case "file":
            return AttachmentField()
        case "on":
            return date_field(name, initial=timezone.localdate)
        case "due":
            return date_field(name, initial=now)
        case "topic" | "regulator":
            return forms.CharField(max_length=MAX_NAME_LENGTH, initial=now)
    choices = {"": "Choose…", **courses.choices(intervention, name)}
    return forms.ChoiceField(choices=choices, initial=str(now or ""))
