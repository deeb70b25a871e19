"""Keeps a session that needs a second factor, and has shown none, to the enrolment page."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect

from accounts.models import User
from core.views import refusal

SHOWN_BY = "second_factor_of"  # in the session, which is loaded anyway, so it costs no query
STILL_OPEN = {"authenticator", "account_logout"}


def note_shown(request: HttpRequest, user: User) -> None:
    request.session[SHOWN_BY] = user.pk


def must_enrol(request: HttpRequest) -> bool:
    user = request.user
    return (
        user.is_authenticated
        and not settings.SECOND_FACTOR_ROLES.isdisjoint(user.roles)
        and request.session.get(SHOWN_BY) != user.pk
    )


class SecondFactorMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        return self.get_response(request)

    def process_view(self, request: HttpRequest, *_: Any) -> HttpResponseBase | None:
        match = request.resolver_match
        if not must_enrol(request) or (match and match.url_name in STILL_OPEN):
            return None
        page = reverse("authenticator")
        if request.path.startswith("/api/"):
            return refusal(request, 403, "Not yet", f"Set up an authenticator first, at {page}.")
        if "HX-Request" in request.headers:
            return HttpResponseClientRedirect(page)
        return redirect(page)
