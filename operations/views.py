from django.contrib.auth.decorators import login_not_required
from django.db import Error as DatabaseError
from django.http import HttpRequest, JsonResponse

from scoring.models import Activation


@login_not_required
def healthz(request: HttpRequest) -> JsonResponse:
    """The broker is not asked: without it work is still taken, and scored once it is back."""
    try:
        ready = Activation.objects.exists()
    except DatabaseError:
        ready = False
    return JsonResponse({"status": "ok" if ready else "unavailable"}, status=200 if ready else 503)
