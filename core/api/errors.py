"""Turns the services' refusals into API responses."""

from typing import Any

from django.core.exceptions import BadRequest, ValidationError
from rest_framework import exceptions, status
from rest_framework.fields import get_error_detail
from rest_framework.response import Response
from rest_framework.views import exception_handler

from core.errors import Conflict, Refused


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Conflict):
        return Response({"detail": str(error)}, status.HTTP_409_CONFLICT)
    if isinstance(error, Refused | BadRequest):
        return Response({"detail": str(error)}, status.HTTP_400_BAD_REQUEST)
    if isinstance(error, ValidationError):
        error = exceptions.ValidationError(get_error_detail(error))
    return exception_handler(error, context)
