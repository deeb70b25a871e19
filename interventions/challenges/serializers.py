from typing import Any

from rest_framework import serializers

from complaints.models.complaint import MAX_TEXT_LENGTH
from core.api.serializers import RecordSerializer, StrictMixin
from interventions.challenges.standing import Standing, checked
from interventions.challenges.trace import Dependant, Sort
from interventions.models import Dispute, Statement
from interventions.telling import Part
from practitioners.serializers import NumberField

MOST_CONFIRMED = 1_000


class StatementSerializer(serializers.ModelSerializer[Statement]):
    practitioner = serializers.CharField(source="practitioner.registration_number")
    card = serializers.CharField(source="version.card.slug")
    version = serializers.IntegerField(source="version.number")
    score = serializers.CharField(source="score_in_words")
    complaints = serializers.ListField(source="references", child=serializers.CharField())
    issued_by = serializers.CharField(source="issued_by.username")

    class Meta:
        model = Statement
        fields = [
            *["id", "practitioner", "card", "version", "score", "complaints"],
            *["issued_by", "issued_at"],
        ]


class CheckedStatementSerializer(StatementSerializer):
    out_of_date = serializers.SerializerMethodField(help_text="What has changed since its issue.")

    class Meta(StatementSerializer.Meta):
        fields = [*StatementSerializer.Meta.fields, "out_of_date"]

    def get_out_of_date(self, statement: Statement) -> list[str]:
        return checked(self.context["request"].user, [statement])[0].out_of_date


class ForPractitionerSerializer(StrictMixin):
    practitioner = NumberField(help_text="A registration number.")


class ToldSerializer(ForPractitionerSerializer):
    complaints = serializers.ListField(
        child=serializers.CharField(max_length=64),
        allow_empty=False,
        max_length=MOST_CONFIRMED,
        help_text="The references of imported complaints that the practitioner was told of.",
    )


class CountedComplaintSerializer(serializers.Serializer[Part]):
    reference = serializers.CharField(source="complaint.reference")
    received = serializers.DateField(source="complaint.received")
    issues = serializers.ListField(child=serializers.CharField())
    told = serializers.BooleanField()
    imported = serializers.BooleanField()


class ReadinessSerializer(serializers.Serializer[Standing]):
    obstacle = serializers.CharField(allow_null=True, help_text="Why it cannot be issued now.")
    complaints = CountedComplaintSerializer(source="parts", many=True)


class DisputeSerializer(RecordSerializer[Dispute]):
    practitioner = NumberField(help_text="A registration number.")
    recorded_by = serializers.CharField(source="recorded_by.username", read_only=True)
    answered_by = serializers.CharField(
        source="answered_by.username", read_only=True, allow_null=True
    )

    class Meta:
        model = Dispute
        fields = [
            *["id", "practitioner", "received", "recorded_by", "recorded_at"],
            *["upheld", "answered_by", "answered_at"],
        ]
        read_only_fields = ["recorded_at", "upheld", "answered_at"]


class WholeDisputeSerializer(DisputeSerializer):
    class Meta(DisputeSerializer.Meta):
        fields = [*DisputeSerializer.Meta.fields, "text", "answer"]


class NewDisputeSerializer(RecordSerializer[Dispute]):
    practitioner = NumberField(help_text="A registration number.")

    class Meta:
        model = Dispute
        fields = ["practitioner", "received", "text"]


class DisputeAnswerSerializer(StrictMixin):
    upheld = serializers.BooleanField()
    answer = serializers.CharField(max_length=MAX_TEXT_LENGTH, help_text="The reasons.")


class TraceQuerySerializer(serializers.Serializer[Any]):
    complaint = serializers.CharField(max_length=64, help_text="The case's reference.")


class DependantSerializer(serializers.Serializer[Dependant]):
    kind = serializers.ChoiceField(Sort.choices)
    id = serializers.IntegerField()
    title = serializers.CharField()
    practitioner = serializers.CharField(source="practitioner.registration_number", allow_null=True)
    at = serializers.DateTimeField()
    standing = serializers.CharField()
    live = serializers.BooleanField(
        help_text="An open flag, an intervention that has not ended, or an unsent letter."
    )
    rests_now = serializers.BooleanField(
        help_text="False for a flag or an intervention that has since dropped the complaint."
    )
    sent_on = serializers.DateField(allow_null=True, help_text="For a letter that has gone.")
    corrections = serializers.ListField(
        child=serializers.CharField(), help_text="An intervention's unanswered ones."
    )


class TraceSerializer(serializers.Serializer[Any]):
    complaint = serializers.CharField()
    results = DependantSerializer(many=True)
