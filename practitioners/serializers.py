from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from core.api.serializers import KeyRelatedField, RecordSerializer, StrictMixin
from core.permissions import actor_of
from practitioners.models import DeclaredConflict, Practitioner
from practitioners.models.practitioner import MAX_REASON_LENGTH, PractitionerQuerySet


@extend_schema_field(str)
class NumberField(KeyRelatedField):
    """A practitioner whom the caller may see, by registration number."""

    default_error_messages = {"does_not_exist": "{value} is not in the register."}

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(slug_field="registration_number", **kwargs)

    def get_queryset(self) -> PractitionerQuerySet:
        return Practitioner.objects.visible_to(actor_of(self.context["request"]))


class PractitionerSerializer(RecordSerializer[Practitioner]):
    merged_into = serializers.CharField(
        source="merged_into.registration_number",
        read_only=True,
        allow_null=True,
        help_text="The number of the record that was kept, if this is a duplicate.",
    )

    class Meta:
        model = Practitioner
        fields = [*Practitioner.file_columns, "former_names", "merged_into"]

    def validate(self, values: dict[str, Any]) -> dict[str, Any]:
        # What was read may be sent back, but a merge must not seem to have been made.
        kept = self.instance.merged_into if isinstance(self.instance, Practitioner) else None
        stored = kept and kept.registration_number
        if self.initial_data.get("merged_into", stored) != stored:
            raise serializers.ValidationError({"merged_into": "Use /api/v1/merges/ to change it."})
        return values


class PractitionerChangeSerializer(PractitionerSerializer):
    name_was_typo = serializers.BooleanField(
        write_only=True, required=False, help_text="Do not keep the old name as a former name."
    )

    class Meta(PractitionerSerializer.Meta):
        fields = [*PractitionerSerializer.Meta.fields, "name_was_typo"]


class WithReasonSerializer(StrictMixin):
    reason = serializers.CharField(write_only=True, max_length=MAX_REASON_LENGTH)


class UndoSerializer(WithReasonSerializer):
    duplicate = NumberField()


class MergeSerializer(UndoSerializer):
    kept = NumberField()

    def to_representation(self, instance: Any) -> dict[str, Any]:
        return super().to_representation({"duplicate": instance, "kept": instance.merged_into})


class DeclarationSerializer(WithReasonSerializer):
    registration_number = NumberField(source="practitioner")


class DeclaredConflictSerializer(serializers.ModelSerializer[DeclaredConflict]):
    username = serializers.CharField(source="user.username")
    registration_number = serializers.CharField(source="practitioner.registration_number")
    name = serializers.CharField(source="practitioner.name")
    reason = serializers.SerializerMethodField(help_text="Null on your own.")

    class Meta:
        model = DeclaredConflict
        fields = ["id", "username", "registration_number", "name", "declared_at", "reason"]

    def get_reason(self, conflict: DeclaredConflict) -> str | None:
        return None if conflict.user == self.context["request"].user else conflict.reason
