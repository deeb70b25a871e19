"""Refusals that come before any view: a page for a person, and JSON for a program."""

from contextlib import suppress

from django.conf import settings
from django.core.exceptions import (
    BadRequest,
    DisallowedHost,
    RequestDataTooBig,
    SuspiciousOperation,
)
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.multipartparser import MultiPartParserError
from django.shortcuts import render
from django.template.defaultfilters import filesizeformat

from core.uploads import FileTooBig

FREE_TEXT = ["summary", "text", "body", "reason", "answer"]
WORTH_KEEPING = 40


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    status, cause = 400, "The request could not be read."
    match exception:
        case FileTooBig():
            status, cause = 413, str(exception)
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
    return refusal(request, status, "That did not work", cause)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal(request, 404, "Not found", "There is nothing at this address for you to see.")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal(request, 403, "Not permitted", str(exception))


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    cause = (
        "The form had expired. A complaint that you were lodging is kept as a draft."
        " Reload the page, and try again."
    )
    return refusal(request, 403, "Nothing was saved", cause)


def signed_out(request: HttpRequest) -> HttpResponse:
    return refusal(request, 403, "Nothing was saved", "Your sign-in had expired.")


def refusal(request: HttpRequest, status: int, title: str, cause: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": cause}, status=status)
    # These are about a body that cannot be read.
    typed = [] if status in {400, 413} else typed_text(request)
    context = {"title": title, "cause": cause, "typed": typed}
    return render(request, "refusal.html", context, status=status)


def typed_text(request: HttpRequest) -> list[str]:
    """What a refused form held that would take a while to type again."""
    with suppress(SuspiciousOperation, MultiPartParserError):
        texts = (request.POST.get(name, "") for name in FREE_TEXT)
        return [text for text in texts if len(text) >= WORTH_KEEPING]
    return []
