from django.http import StreamingHttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request

from core.api.spreadsheets import FILE_TYPE, SPREADSHEET, SpreadsheetView
from exchange.exports import EXPORTS
from exchange.exports.views import download

PARAMETERS = [
    OpenApiParameter("listing", location="path", enum=list(EXPORTS)),
    FILE_TYPE,
    OpenApiParameter(
        "filters",
        {"type": "object", "additionalProperties": {"type": "string"}},
        style="form",
        explode=True,
        description="Those of the list's own route. Any other is refused.",
    ),
]


class Export(SpreadsheetView):
    """A whole list, in its page's order. It takes a role that may see and export its records."""

    @extend_schema(parameters=PARAMETERS, responses=SPREADSHEET)
    def get(self, request: Request, listing: str, file_type: str) -> StreamingHttpResponse:
        return download(request, listing, file_type, for_program=True)
