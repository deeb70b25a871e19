from collections.abc import Mapping
from typing import Any, TypeVar

from django.db import models
from rest_framework import serializers

from core.fields import CodeListField
from core.validators import not_one_of

M = TypeVar("M", bound=models.Model)


def valid(serializer: serializers.BaseSerializer[Any]) -> dict[str, Any]:
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


class ChoiceField(serializers.ChoiceField):
    def to_internal_value(self, data: Any) -> Any:
        try:
            return super().to_internal_value(data)
        except serializers.ValidationError:
            raise serializers.ValidationError(not_one_of(data, self.choices)) from None


class FloatField(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        if isinstance(data, bool):  # which float() would read as 0 or 1
            self.fail("invalid")
        return super().to_internal_value(data)


class KeyRelatedField(serializers.SlugRelatedField[Any]):
    def to_internal_value(self, data: Any) -> Any:
        # As text first: the database fails on some values that JSON allows.
        return super().to_internal_value(serializers.CharField(max_length=200).run_validation(data))


class CodesField(serializers.ListField):
    """A `CodeListField` as an array. The model field cleans the codes."""

    child = serializers.CharField()

    def __init__(self, *, model_field: CodeListField, **kwargs: Any) -> None:
        self.model_field = model_field
        super().__init__(**kwargs)

    def to_internal_value(self, data: Any) -> Any:
        return self.model_field.to_python(super().to_internal_value(data))


class StrictMixin(serializers.Serializer[Any]):
    """Refuses unknown fields: a misspelt `restricted` must not leave a case in plain view."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping) and (unknown := sorted(set(data) - set(self.fields))):
            raise serializers.ValidationError(
                {name: ["There is no such field."] for name in unknown}
            )
        return super().to_internal_value(data)


def _may_be_blank(field: "models.Field[Any, Any]") -> bool:
    """Not so a plain yes or no: a null `restricted` must not lift a restriction."""
    if isinstance(field, models.CharField | models.TextField):
        return field.blank or field.has_default()
    return field.null and not field.is_relation


class RecordSerializer(StrictMixin, serializers.ModelSerializer[M]):
    """Gives a record its shape in the API. The services do the saving, and find duplicates."""

    takes_blanks = True
    serializer_choice_field = ChoiceField
    serializer_field_mapping = {
        **serializers.ModelSerializer.serializer_field_mapping,
        models.FloatField: FloatField,
        CodeListField: CodesField,
    }

    def to_internal_value(self, data: Any) -> Any:
        """Null and "" both mean what a blank cell means in a file."""
        if self.takes_blanks and isinstance(data, Mapping):
            model: type[models.Model] = self.Meta.model
            blanks = {
                field.name: field.get_default()
                for field in model._meta.concrete_fields
                if field.name in data and data[field.name] in (None, "") and _may_be_blank(field)
            }
            data = {**data, **blanks}
        return super().to_internal_value(data)

    def build_standard_field(self, field_name: str, model_field: Any) -> tuple[Any, Any]:
        field_class, options = super().build_standard_field(field_name, model_field)
        options["validators"] = [
            validator
            for validator in options.get("validators", [])
            if validator in model_field.validators
        ]
        if field_class is CodesField:
            options["model_field"] = model_field
        return field_class, options
