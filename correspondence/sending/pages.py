"""An issued letter's page, and the addresses under it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path
from django.utils import timezone
from django.views.decorators.http import require_POST

from core.errors import Refused
from core.forms import attempt, date_field, text_field
from core.permissions import Can, actor_of, allow
from correspondence import mail
from correspondence.sending.courier import MAX_CAUSE_LENGTH, Courier, L


class WithdrawalForm(forms.Form):
    reason = text_field("Reason", max_length=MAX_CAUSE_LENGTH)


class PostingForm(forms.Form):
    on = date_field("Posted on", initial=timezone.localdate)


@dataclass(frozen=True)
class LetterPages(Generic[L]):
    courier: Courier[L]
    template: str
    reading: Can
    sending: Can
    about: Callable[[L], Any]  # the record whose page it came from

    def routes(self, name: str) -> list[URLPattern]:
        def guarded(method: Callable[..., HttpResponse], permission: Can) -> Any:
            return allow(permission)(lambda request, pk: method(request, self._find(request, pk)))

        return [
            path("", guarded(self._detail, self.reading), name=name),
            path("pdf/", guarded(self._download, self.reading), name=f"{name}-pdf"),
            path("email/", guarded(require_POST(self._email), self.sending)),
            path("progress/", guarded(self._progress, self.reading)),
        ]

    def _find(self, request: HttpRequest, pk: int) -> L:
        return get_object_or_404(self.courier.letters(actor_of(request)), pk=pk)

    def _detail(self, request: HttpRequest, letter: L) -> HttpResponse:
        """A POST withdraws the letter, or records that it was posted."""
        actor, courier, withdrawing = actor_of(request), self.courier, "withdraw" in request.POST
        posting = PostingForm(None if withdrawing else request.POST or None)
        withdrawal = WithdrawalForm(request.POST if withdrawing else None)
        form = withdrawal if withdrawing else posting
        act: Callable[..., L] = courier.withdraw if withdrawing else courier.record_posting
        if done := attempt(
            form, lambda: act(actor=actor, letter_id=letter.pk, **form.cleaned_data)
        ):
            messages.success(request, f"The letter is recorded as {done.delivery}.")
            return redirect(self.about(letter))
        courier.read(actor, letter)
        _, address, email = courier.contact(letter)
        context = {
            "letter": letter,
            "address": address,
            "email": email,
            "email_obstacle": mail.obstacle(email),
            "form": form,
            "posting": posting,
            "withdrawal": withdrawal,
            "objection": courier.standing_objection(letter),
            "hold": letter.awaits_sending and courier.hold(letter),
            "may_send": actor.can(self.sending),
        }
        return render(request, self.template, context)

    def _progress(self, request: HttpRequest, letter: L) -> HttpResponse:
        """Reloads the page once its email is settled. It shows nothing, so is not audited."""
        return HttpResponse(status=204, headers={} if letter.under_way else {"HX-Refresh": "true"})

    def _email(self, request: HttpRequest, letter: L) -> HttpResponse:
        twice = "even_if_twice" in request.POST
        try:
            self.courier.email(actor=actor_of(request), letter_id=letter.pk, even_if_twice=twice)
        except Refused as error:
            messages.error(request, str(error))
        return redirect(letter)

    def _download(self, request: HttpRequest, letter: L) -> HttpResponse:
        try:
            return self.courier.download(actor_of(request), letter)
        except Refused:
            return redirect(letter)  # whose page says why
