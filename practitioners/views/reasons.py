from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from core.forms import attempt
from practitioners.forms import ReasonForm


def reason_page(
    request: HttpRequest,
    template: str,
    context: dict[str, Any],
    act: Callable[[str], object],
    *,
    done: str,
    then: Any,
) -> HttpResponse:
    """A page that asks why, acts on the reason, and goes on to `then`."""
    form = ReasonForm(request.POST if request.method == "POST" else None)

    def finish() -> HttpResponse:
        act(form.cleaned_data["reason"])
        messages.success(request, done)
        return redirect(then)

    return attempt(form, finish) or render(request, template, {"form": form, **context})
