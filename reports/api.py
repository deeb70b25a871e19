from typing import Any

from django.http import StreamingHttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from core.api.spreadsheets import FILE_TYPE, SPREADSHEET, SpreadsheetView
from core.permissions import Can, actor_of
from practitioners.vocabulary import PROFESSIONS
from reports.dashboards import REPORTS
from reports.views import download, report_for

PARAMETERS = [
    OpenApiParameter("report", location="path", enum=list(REPORTS)),
    OpenApiParameter("start", description="The first month, as YYYY-MM. By default, 12 in all."),
    OpenApiParameter("end", description="The last month, as YYYY-MM. By default, this one."),
    OpenApiParameter("profession", enum=list(PROFESSIONS), description="For all but `wards`."),
    OpenApiParameter("ward", description="For `wards`."),
]


class FigureSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(source="label")
    value = serializers.FloatField(allow_null=True)
    unit = serializers.CharField()
    detail = serializers.CharField()


class ColumnSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    unit = serializers.CharField()


class TableSerializer(serializers.Serializer[Any]):
    title = serializers.CharField()
    note = serializers.CharField()
    columns = ColumnSerializer(many=True)
    rows = serializers.ListField(source="plain_rows", child=serializers.ListField())


class ReportSerializer(serializers.Serializer[Any]):
    title = serializers.CharField()
    filters = serializers.DictField(source="scope.query", child=serializers.CharField())
    verdicts = serializers.ListField(child=serializers.CharField())
    figures = FigureSerializer(many=True)
    tables = serializers.DictField(source="every_table", child=TableSerializer())


class ReportDetail(APIView):
    """A dashboard's figures and tables, counted from only the records that you may see.

    `wards` is for those who may see episodes, and the rest for supervisors and auditors.
    """

    permissions = {"GET": Can.USE_FOREWARN}
    http_method_names = ["get", "head"]

    @extend_schema(parameters=PARAMETERS, responses=ReportSerializer)
    def get(self, request: Request, report: str) -> Response:
        kind, form = report_for(request, report)
        return Response(ReportSerializer(kind(form.scope(actor_of(request)))).data)


class TableFile(SpreadsheetView):
    """One of a dashboard's `tables`, as a file."""

    @extend_schema(
        operation_id="reports_table_retrieve",
        parameters=[*PARAMETERS, FILE_TYPE],
        responses=SPREADSHEET,
    )
    def get(
        self, request: Request, report: str, table: str, file_type: str
    ) -> StreamingHttpResponse:
        return download(request, report, table, file_type, for_program=True)
