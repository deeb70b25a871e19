from collections.abc import Callable
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.utils.cache import add_never_cache_headers
from django_htmx.http import HttpResponseClientRefresh

from core.permissions import actor_of, require


class AccessMiddleware:
    """Denies by default: a page is served only under the rule that it states with `allow`.

    Django's `login_not_required` marks the public pages, and the API's views, which
    `StatedPermission` guards in the same way.
    """

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = self.get_response(request)
        # Nothing about a case may stay in a shared computer's cache.
        add_never_cache_headers(response)
        return response

    def process_view(
        self, request: HttpRequest, view: Callable[..., Any], args: Any, kwargs: Any
    ) -> HttpResponseBase | None:
        if not getattr(view, "login_required", True):
            return None
        if not request.user.is_authenticated:
            if "HX-Request" in request.headers:
                return HttpResponseClientRefresh()
            return redirect_to_login(request.get_full_path())
        permission = getattr(view, "required_permission", None)
        if permission is None:
            raise PermissionDenied("This page does not say who may use it.")
        require(actor_of(request), permission)
        return None
