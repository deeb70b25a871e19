from typing import TYPE_CHECKING

from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from core.permissions import actor_of, require

if TYPE_CHECKING:  # DRF loads this module while it defines APIView
    from rest_framework.views import APIView


class StatedPermission(BasePermission):
    """Denies by default: a view's `permissions` maps each of its methods to what that takes."""

    def has_permission(self, request: Request, view: "APIView") -> bool:
        if not request.user.is_authenticated:
            return False
        method = "GET" if request.method == "HEAD" else request.method or ""
        if method not in view.allowed_methods:
            return True  # DRF answers 405
        permission = getattr(view, "permissions", {}).get(method)
        if permission is not None:
            require(actor_of(request), permission)
        return permission is not None
