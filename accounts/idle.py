"""Idle sign-out. The time of the last activity is in a signed cookie, so looking writes nothing."""

import time
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.signals import user_logged_in
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponseBase

from audit import services as audit
from audit.models import About, Verb
from core.permissions import SYSTEM

COOKIE, SIGNED_IN_AT = "active", "signed_in_at"


@receiver(user_logged_in)
def note_sign_in(request: HttpRequest, **_: Any) -> None:
    """Without the cookie, a session has been idle since then."""
    request.session[SIGNED_IN_AT] = int(time.time())


class IdleMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if request.user.is_authenticated and _idle_seconds(request) > settings.IDLE_MINUTES * 60:
            _sign_out(request)
        response = self.get_response(request)
        if auth.SESSION_KEY in request.session and not _is_polling(request):
            response.set_signed_cookie(
                COOKIE,
                str(int(time.time())),
                salt=_salt(request),
                secure=settings.SESSION_COOKIE_SECURE,
                httponly=True,
                samesite="Lax",
            )
        return response


def _salt(request: HttpRequest) -> str:
    """One session's cookie cannot keep another alive."""
    return request.session.session_key or ""


def _idle_seconds(request: HttpRequest) -> float:
    active = request.get_signed_cookie(COOKIE, default=None, salt=_salt(request))
    return time.time() - max(int(active or 0), int(request.session.get(SIGNED_IN_AT, 0)))


def _is_polling(request: HttpRequest) -> bool:
    """forewarn.js marks what a person caused, so a new poll needs no mark of its own."""
    fetched = request.method == "GET" and "HX-Request" in request.headers
    return fetched and "Forewarn-By-Hand" not in request.headers


def _sign_out(request: HttpRequest) -> None:
    username = request.user.get_username()
    auth.logout(request)
    audit.record(SYSTEM, Verb.SIGNED_OUT, About.USER, username, {"idle": True})
    messages.info(request, f"You were signed out after {settings.IDLE_MINUTES} idle minutes.")
