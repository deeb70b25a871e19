from typing import Any

from django.http import FileResponse, StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, status
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from core.api.serializers import StrictMixin, valid
from core.api.views import ScopedView
from core.permissions import Can
from core.spreadsheets import CONTENT_TYPES
from exchange import blanks, mappings
from exchange.api import serializers
from exchange.api.serializers import FileImportDetailSerializer
from exchange.models import Import, Mapping
from exchange.reading import Options
from exchange.uploads import services

MAY_IMPORT = {"GET": Can.IMPORT, "POST": Can.IMPORT}
STARTED = {202: FileImportDetailSerializer}


class ImportView(ScopedView[Import]):
    permissions = MAY_IMPORT
    queryset = Import.objects.all()
    serializer_class: Any = FileImportDetailSerializer

    def as_it_stands(self, job: Import, code: int = status.HTTP_202_ACCEPTED) -> Response:
        job.refresh_from_db()
        shown = FileImportDetailSerializer(job, context=self.get_serializer_context())
        return Response(shown.data, code, headers={"Location": f"/api/v1/imports/{job.pk}/"})


class ImportList(ImportView, generics.ListAPIView[Import]):
    """Every import, the command's included, latest first."""

    serializer_class = serializers.FileImportSerializer
    parser_classes = [MultiPartParser]

    @extend_schema(request=serializers.FileUploadSerializer, responses=STARTED)
    def post(self, request: Request) -> Response:
        """Upload a file, and start its dry run. Ask for the import until `finished_at` is set."""
        given = valid(serializers.FileUploadSerializer(data=request.data))
        given["options"] = Options(**given.get("options", {}))
        return self.as_it_stands(services.receive(actor=self.actor, **given))


class ImportDetail(ImportView, generics.RetrieveAPIView[Import]):
    """How far an import has come, what it asks, and its dry run."""


class Answers(ImportView):
    """Say how to read the file, and check it again. `columns` and `values` are kept."""

    @extend_schema(request=serializers.ReadingSerializer, responses=STARTED)
    def post(self, request: Request, pk: int) -> Response:
        options = Options(**valid(serializers.ReadingSerializer(data=request.data)))
        return self.as_it_stands(services.answer(actor=self.actor, import_id=pk, options=options))


class Confirm(ImportView):
    """Load a checked file. With refused rows, and no `skip_invalid`, it gives 409."""

    @extend_schema(request=serializers.ConfirmationSerializer, responses=STARTED)
    def post(self, request: Request, pk: int) -> Response:
        given = valid(serializers.ConfirmationSerializer(data=request.data))
        return self.as_it_stands(services.confirm(actor=self.actor, import_id=pk, **given))


class Discard(ImportView):
    """Delete the uploaded file or, after a load, its refused rows."""

    @extend_schema(request=None)
    def post(self, request: Request, pk: int) -> Response:
        valid(StrictMixin(data=request.data))
        job = services.discard(actor=self.actor, import_id=pk)
        return self.as_it_stands(job, status.HTTP_200_OK)


class Undo(ImportView):
    """Take an import back. If a record was worked on, it stays `loaded`, with a `problem`."""

    @extend_schema(request=None, responses=STARTED)
    def post(self, request: Request, pk: int) -> Response:
        valid(StrictMixin(data=request.data))
        return self.as_it_stands(services.start_undo(actor=self.actor, import_id=pk))


class RefusedRows(ImportView):
    """As `csv` or `xlsx`, with the reason beside each."""

    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int, file_type: str) -> FileResponse:
        return services.download_refused(actor=self.actor, import_id=pk, file_type=file_type)


class BlankTemplate(ImportView):
    """For `practitioners`, `complaints` or `episodes`, as `csv` or `xlsx`."""

    @extend_schema(responses={(200, each): OpenApiTypes.BINARY for each in CONTENT_TYPES.values()})
    def get(self, request: Request, records: str, file_type: str) -> StreamingHttpResponse:
        return blanks.download(records, file_type)


class MappingList(ScopedView[Mapping], generics.ListAPIView[Mapping]):
    """The kept mapping. `field` is blank for a heading."""

    permissions = MAY_IMPORT
    queryset = Mapping.objects.all()
    serializer_class = serializers.MappingSerializer
    filterset_fields = ["kind"]

    @extend_schema(request=serializers.MappingChangeSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Add to it, change it, or forget parts of it."""
        given = valid(serializers.MappingChangeSerializer(data=request.data))
        entries = mappings.entries_of(given["columns"], given["values"])
        mappings.change(actor=self.actor, kind=given["kind"], entries=entries)
        return Response(status=status.HTTP_204_NO_CONTENT)
