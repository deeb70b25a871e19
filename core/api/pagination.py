from typing import Any

from rest_framework.pagination import BasePagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from core.paging import CURSOR, page_of


class KeyPagination(BasePagination):
    next_url: str | None = None

    def paginate_queryset(
        self, queryset: Any, request: Request, view: APIView | None = None
    ) -> list[Any]:
        page = page_of(queryset, request)
        if page.next_cursor:
            url = request.build_absolute_uri()
            self.next_url = replace_query_param(url, CURSOR, page.next_cursor)
        return page.rows

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"results": data, "next": self.next_url})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        return {
            "type": "object",
            "required": ["results", "next"],
            "properties": {
                "results": schema,
                "next": {"type": "string", "format": "uri", "nullable": True},
            },
        }

    def get_schema_operation_parameters(self, view: APIView) -> list[dict[str, Any]]:
        description = "Where the page starts. Follow `next` rather than set this."
        return [
            {
                "name": CURSOR,
                "in": "query",
                "description": description,
                "schema": {"type": "string"},
            }
        ]
