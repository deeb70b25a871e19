"""Refusals that come before any view: a page for a person, and JSON for a program."""

from django.conf import settings
from django.core.exceptions import BadRequest, DisallowedHost, RequestDataTooBig
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.defaultfilters import filesizeformat


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    status, cause = 400, "The request could not be read."
    match exception:
        case RequestDataTooBig():
            status = 413
            sizes = settings.MAX_ATTACHMENT_SIZE, settings.DATA_UPLOAD_MAX_MEMORY_SIZE
            cause = "The limit is {} for a file, and {} for the rest of a request.".format(
                *map(filesizeformat, sizes)
            )
        case DisallowedHost():
            cause = "Forewarn does not answer at this address. Its operator can set FOREWARN_URL."
        case BadRequest():
            cause = str(exception)
    return _refusal(request, status, "That did not work", cause)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _refusal(request, 404, "Not found", "There is nothing at this address for you to see.")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _refusal(request, 403, "Not permitted", str(exception))


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    cause = (
        "The form had expired. A complaint that you were lodging is kept as a draft."
        " Otherwise go back, copy what you typed, and reload the page."
    )
    return _refusal(request, 403, "Nothing was saved", cause)


def _refusal(request: HttpRequest, status: int, title: str, cause: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": cause}, status=status)
    return render(request, "refusal.html", {"title": title, "cause": cause}, status=status)
