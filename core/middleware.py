from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied, RequestDataTooBig
from django.http import HttpRequest, HttpResponseBase
from django.urls import is_valid_path
from django.utils.cache import add_never_cache_headers
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from core.permissions import actor_of, require
from core.uploads import Allowance, FileTooBig
from core.views import signed_out, typed_text


class AccessMiddleware:
    """Denies by default: a page is served only under the rule that it states with `allow`.

    Django's `login_not_required` marks the public pages, and the API's views, which
    `StatedPermission` guards in the same way.
    """

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = _turn_away_large_body(request) or self.get_response(request)
        # Nothing about a case may stay in a shared computer's cache.
        add_never_cache_headers(response)
        return response

    def process_view(
        self, request: HttpRequest, view: Callable[..., Any], args: Any, kwargs: Any
    ) -> HttpResponseBase | None:
        if not getattr(view, "login_required", True):
            return None
        if not request.user.is_authenticated:
            return _ask_to_sign_in(request, getattr(view, "when_signed_out", None))
        permission = getattr(view, "required_permission", None)
        if permission is None:
            raise PermissionDenied("This page does not say who may use it.")
        require(actor_of(request), permission)
        return None


def _turn_away_large_body(request: HttpRequest) -> HttpResponseBase | None:
    """Before any of it is read. A form's other fields have the room of an ordinary request."""
    length = request.headers.get("Content-Length", "")
    size = int(length) - settings.DATA_UPLOAD_MAX_MEMORY_SIZE if length.isdecimal() else 0
    if size <= settings.MAX_ATTACHMENT_SIZE:
        return None
    match = is_valid_path(request.path_info)
    allowance: Allowance | None = getattr(match.func, "allowance", None) if match else None
    if not allowance or request.method != "POST":
        raise RequestDataTooBig
    if request.user.is_authenticated:
        if not actor_of(request).can(allowance.permission):
            raise RequestDataTooBig
    elif match and getattr(match.func, "login_required", True):
        return redirect_to_login(request.get_full_path())
    # That leaves a token, which the API checks, with its permission, before it reads the body.
    if size > allowance.size:
        raise FileTooBig(allowance.size)
    return None


def _ask_to_sign_in(
    request: HttpRequest, rescue: Callable[[HttpRequest], str | None] | None
) -> HttpResponseBase:
    back_to = rescue(request) if rescue else None
    if not back_to and typed_text(request):
        return signed_out(request)
    response = redirect_to_login(back_to or request.get_full_path())
    if "HX-Request" not in request.headers:
        return response
    return HttpResponseClientRedirect(response.url) if back_to else HttpResponseClientRefresh()
