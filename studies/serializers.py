from datetime import date
from typing import Any

from rest_framework import serializers

from core.api.serializers import ChoiceField, StrictMixin
from studies.models import Status, Study
from studies.options import EVERY_OPTION, Option, settings_of
from studies.recipes import RECIPES


def _field(option: Option) -> "serializers.Field[Any, Any, Any, Any]":
    scope = f" Only for {', '.join(option.only_for)}." if option.only_for else ""
    common: dict[str, Any] = {"required": False, "allow_null": True}
    common["help_text"] = f"{option.hint}{scope}"
    if option.choices:
        return ChoiceField(list(option.choices), **common)
    if option.kind is date:
        return serializers.DateField(**common)
    return (serializers.BooleanField if option.kind is bool else serializers.IntegerField)(**common)


class StudyAskingSerializer(StrictMixin):
    card = serializers.SlugField(required=False, help_text="The card to validate.")
    version = serializers.IntegerField(required=False, help_text="By default, the active one.")
    draft = serializers.IntegerField(required=False, help_text="In place of a version.")
    recipe = ChoiceField(list(RECIPES), required=False, help_text="To derive a card instead.")

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {option.name: _field(option) for option in EVERY_OPTION}

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("card" in attrs) == ("recipe" in attrs):
            raise serializers.ValidationError("Give a card to validate, or a recipe, and not both.")
        if "recipe" in attrs and (idle := attrs.keys() & {"version", "draft"}):
            raise serializers.ValidationError(
                dict.fromkeys(idle, "It goes with a card, not a recipe.")
            )
        return attrs


class StudySummarySerializer(serializers.ModelSerializer[Study]):
    title = serializers.CharField()
    status = serializers.ChoiceField(Status.values)
    card = serializers.CharField(
        source="card.slug", help_text="The card validated, or the one to beat."
    )
    version = serializers.IntegerField(
        source="version.number", allow_null=True, help_text="Null if a draft was validated."
    )

    class Meta:
        model = Study
        fields = [
            *("id", "title", "status", "card", "version", "recipe", "month", "repeats"),
            *("asked_by", "asked_at", "finished_at", "problem"),
            *("c_statistic", "recommended", "drifted", "draft"),
        ]


class StudyProgressSerializer(serializers.Serializer[Any]):
    step = serializers.CharField()
    percent = serializers.IntegerField()


class StudySerializer(StudySummarySerializer):
    progress = StudyProgressSerializer(source="position")
    settings = serializers.SerializerMethodField(help_text="Posting these repeats the study.")
    findings = serializers.SerializerMethodField(
        help_text="Null until it has finished. `results` has the figures for programs."
    )

    class Meta(StudySummarySerializer.Meta):
        fields = [*StudySummarySerializer.Meta.fields, "progress", "settings", "findings"]

    def get_settings(self, study: Study) -> dict[str, Any]:
        return settings_of(study.plan, study.recipe)

    def get_findings(self, study: Study) -> dict[str, Any] | None:
        return study.findings.model_dump(mode="json", exclude={"plan"}) if study.findings else None
