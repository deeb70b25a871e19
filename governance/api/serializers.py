from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from core.api.serializers import StrictMixin
from core.permissions import actor_of
from governance import selectors
from governance.history import draft_history
from governance.models import MAX_NOTE_LENGTH, Proposal, Stage
from governance.steps import open_steps
from scoring.models import Version


class ScorecardSerializer(serializers.Serializer[Version]):
    card = serializers.CharField(source="card.slug")
    name = serializers.CharField(source="card.name")
    subject = serializers.CharField(source="card.subject")
    version = serializers.IntegerField(source="number")
    maximum = serializers.IntegerField(source="card.maximum")
    document = serializers.DictField(source="card.model_dump")


class VersionSerializer(ScorecardSerializer):
    status = serializers.ChoiceField(selectors.STATUSES)
    bounded_cells = serializers.SerializerMethodField()

    def get_bounded_cells(self, version: Version) -> int:
        return selectors.bounded_cells(version.card)


class RescoreSerializer(serializers.Serializer[Any]):
    percent = serializers.IntegerField(help_text="100 once no activation's rescore is owed.")


class LeadSerializer(serializers.Serializer[Any]):
    subject = serializers.CharField(source="kind")
    professions = serializers.ListField(child=serializers.CharField())
    leads = serializers.CharField(source="card.slug", allow_null=True)
    in_shadow = serializers.SerializerMethodField()

    def get_in_shadow(self, lead: Any) -> list[str]:
        return [card.slug for card in lead.shadows]


class HappeningSerializer(serializers.Serializer[Any]):
    at = serializers.DateTimeField()
    by = serializers.CharField()
    what = serializers.CharField()
    version = serializers.IntegerField(allow_null=True)
    why = serializers.CharField()


class CardChangeSerializer(serializers.Serializer[Any]):
    part = serializers.CharField()
    text = serializers.CharField()


class CardDifferenceSerializer(serializers.Serializer[Any]):
    changes = CardChangeSerializer(many=True)


class HandoverSerializer(serializers.Serializer[Any]):
    professions = serializers.ListField(child=serializers.CharField())
    text = serializers.CharField()


class EffectSerializer(serializers.Serializer[Any]):
    replaces = serializers.IntegerField(source="effect.replaces.number", allow_null=True)
    changes = CardChangeSerializer(source="effect.changes", many=True)
    handovers = HandoverSerializer(
        source="effect.handovers", many=True, help_text="Changes in who leads."
    )


class ReviewSerializer(EffectSerializer):
    warning = serializers.CharField(
        help_text="Set if the active version is not the draft's base, or another is scheduled."
    )


class RollbackSerializer(EffectSerializer):
    to = serializers.IntegerField(source="to.number")
    scheduled = serializers.IntegerField(
        source="scheduled.pk", allow_null=True, help_text="A draft that would still start."
    )


class RollbackReasonSerializer(StrictMixin):
    reason = serializers.CharField(max_length=MAX_NOTE_LENGTH)


class CloneSerializer(StrictMixin):
    note = serializers.CharField(max_length=MAX_NOTE_LENGTH, allow_blank=True, required=False)


class ProposalSummarySerializer(serializers.Serializer[Proposal]):
    id = serializers.IntegerField()
    card = serializers.CharField(source="slug")
    name = serializers.CharField(source="card.name")
    stage = serializers.ChoiceField(Stage.values)
    revision = serializers.IntegerField(help_text="Send it with each step.")
    based_on = serializers.IntegerField(source="based_on.number", allow_null=True)
    version = serializers.IntegerField(source="version.number", allow_null=True)
    note = serializers.CharField()
    authors = serializers.ListField(child=serializers.CharField())
    created_at = serializers.DateTimeField()
    returned_because = serializers.CharField()
    approved_by = serializers.CharField()
    approved_at = serializers.DateTimeField(allow_null=True)
    starts_on = serializers.DateField(allow_null=True)
    steps = serializers.SerializerMethodField(help_text="Those that are open to you.")

    def get_steps(self, proposal: Proposal) -> list[str]:
        return list(open_steps(actor_of(self.context["request"]), proposal))


class ProposalSerializer(ProposalSummarySerializer):
    document = serializers.DictField(source="card.model_dump")
    review = serializers.SerializerMethodField(help_text="What starting it today would change.")
    history = serializers.SerializerMethodField()

    @extend_schema_field(ReviewSerializer(allow_null=True))
    def get_review(self, proposal: Proposal) -> Any:
        review = selectors.review_of(proposal)
        return review and ReviewSerializer(review).data

    @extend_schema_field(HappeningSerializer(many=True))
    def get_history(self, proposal: Proposal) -> Any:
        return HappeningSerializer(draft_history(proposal), many=True).data


class DraftStepSerializer(StrictMixin):
    """Given a `step` in its context, it has just the fields of that step's form, all required."""

    revision = serializers.IntegerField()
    reason = serializers.CharField(
        max_length=MAX_NOTE_LENGTH, required=False, help_text="For `submit` and `send-back`."
    )
    on = serializers.DateField(required=False, help_text="For `schedule`.")

    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        if step := self.context.get("step"):
            fields = {name: fields[name] for name in step.form.base_fields}
            for field in fields.values():
                field.required = True
        return fields
