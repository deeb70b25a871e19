from typing import Any, get_args

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from core.api.serializers import ChoiceField, StrictMixin
from exchange.models import Import, Mapping, Upload
from exchange.models.imports import KINDS, MAX_NAME_LENGTH
from exchange.reading.options import DateOrder, DecimalMark

Serializer = serializers.Serializer[Any]


def texts() -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField())


def pairs(**options: Any) -> serializers.DictField:
    return serializers.DictField(child=serializers.CharField(allow_blank=True, **options))


class FileColumnSerializer(Serializer):
    header = serializers.CharField()
    field = serializers.CharField(help_text="Blank if it is left out.")
    samples = texts()
    ignored = serializers.BooleanField()
    resembles = serializers.CharField(help_text="A field: map the column to it, or to `ignore`.")


class UnknownValueSerializer(Serializer):
    field = serializers.CharField()
    value = serializers.CharField()
    rows = serializers.IntegerField()


class OpenQuestionSerializer(Serializer):
    option = serializers.CharField(help_text="The answer's name.")
    text = serializers.CharField()
    choices = pairs()


class SurveySerializer(Serializer):
    sheets = texts()
    sheet = serializers.CharField()
    header_row = serializers.IntegerField()
    rows = serializers.IntegerField()
    columns = FileColumnSerializer(many=True)
    missing = texts()
    faults = texts()
    unknown = UnknownValueSerializer(many=True)
    notes = texts()
    questions = OpenQuestionSerializer(many=True)


class RowProblemSerializer(Serializer):
    row = serializers.IntegerField()
    message = serializers.CharField()


class ProblemGroupSerializer(Serializer):
    column = serializers.CharField()
    rows = serializers.IntegerField()
    first_rows = serializers.ListField(child=serializers.IntegerField())
    examples = RowProblemSerializer(many=True)


class DryRunSerializer(Serializer):
    flags = serializers.DictField(child=serializers.IntegerField(), help_text="By tier.")
    notes = texts()
    problems = ProblemGroupSerializer(many=True)
    other_problems = serializers.IntegerField()


class UploadSerializer(Serializer):
    revision = serializers.IntegerField()
    expires_at = serializers.DateTimeField()
    survey = SurveySerializer(allow_null=True)
    dry_run = DryRunSerializer(source="report", allow_null=True)


class ImportProgressSerializer(Serializer):
    step = serializers.CharField()
    percent = serializers.IntegerField()


class FileImportSerializer(serializers.ModelSerializer[Import]):
    class Meta:
        model = Import
        fields = [
            *("id", "kind", "file_name", "state", "new", "changed", "unchanged", "refused"),
            *("asked_by", "asked_at", "finished_at", "loaded_at", "undone_by", "undone_at"),
        ]
        read_only_fields = fields


class FileImportDetailSerializer(FileImportSerializer):
    progress = ImportProgressSerializer(source="position")
    problem = serializers.SerializerMethodField()
    upload = serializers.SerializerMethodField(help_text="Only for its sender, while it is kept.")

    class Meta(FileImportSerializer.Meta):
        fields = [*FileImportSerializer.Meta.fields, "progress", "problem", "upload"]

    def get_problem(self, job: Import) -> str:
        """Why a file failed may quote it. Why an undo did quotes nothing."""
        own = job.asked_by == self.context["view"].actor.username
        return job.problem if own or job.loaded_at else ""

    @extend_schema_field(UploadSerializer(allow_null=True))
    def get_upload(self, job: Import) -> Any:
        upload = Upload.objects.visible_to(self.context["view"].actor).filter(pk=job.pk).first()
        return upload and UploadSerializer(upload).data


class ReadingSerializer(StrictMixin):
    """How to read a file. Whatever is left out is worked out from the file."""

    sheet = serializers.CharField(required=False, allow_blank=True, max_length=200)
    encoding = serializers.CharField(required=False, allow_blank=True, max_length=40)
    date_order = ChoiceField(list(filter(None, get_args(DateOrder))), required=False)
    decimal_mark = ChoiceField(list(filter(None, get_args(DecimalMark))), required=False)
    columns = serializers.DictField(child=serializers.CharField(), required=False)
    values = serializers.DictField(child=pairs(), required=False)
    every_row = serializers.DictField(
        child=serializers.CharField(), required=False, help_text="For a column that the file lacks."
    )


class FileUploadSerializer(StrictMixin):
    kind = ChoiceField(list(KINDS))
    file = serializers.FileField(max_length=MAX_NAME_LENGTH)
    options = serializers.JSONField(required=False, help_text="What `answers/` takes, as JSON.")
    confirm = serializers.BooleanField(
        source="confirmed", default=False, help_text="Load it without stopping at the dry run."
    )
    skip_invalid = serializers.BooleanField(default=False)

    def validate_options(self, given: Any) -> Any:
        return ReadingSerializer().run_validation(given)


class ConfirmationSerializer(StrictMixin):
    skip_invalid = serializers.BooleanField(default=False)
    revision = serializers.IntegerField(
        required=False, help_text="Of the dry run that was read. An older one gives 409."
    )


class MappingSerializer(serializers.ModelSerializer[Mapping]):
    class Meta:
        model = Mapping
        fields = ["kind", "field", "theirs", "ours"]
        read_only_fields = fields


class MappingChangeSerializer(StrictMixin):
    """Null forgets a heading or a value. Those that are not named stay as they are."""

    kind = ChoiceField(list(KINDS))
    columns = serializers.DictField(child=serializers.CharField(allow_null=True), default=dict)
    values = serializers.DictField(child=pairs(allow_null=True), default=dict)
