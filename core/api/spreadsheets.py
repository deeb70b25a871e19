from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.views import APIView

from core.permissions import Can
from core.spreadsheets import CONTENT_TYPES

FILE_TYPE = OpenApiParameter("file_type", location="path", enum=list(CONTENT_TYPES))
SPREADSHEET = {(200, kind): OpenApiTypes.BINARY for kind in CONTENT_TYPES.values()}


class SpreadsheetView(APIView):
    """What is asked for states its own permission."""

    permissions = {"GET": Can.USE_FOREWARN}
    http_method_names = ["get", "head"]

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """The address says which type of file it is, so `Accept: text/csv` is no fault."""
        return super().perform_content_negotiation(request, force=True)
