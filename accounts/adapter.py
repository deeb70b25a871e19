from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.db import transaction
from django.http import HttpRequest

from accounts.models import User
from audit import services as audit
from audit.models import About, Verb
from core.permissions import SYSTEM, actor_of


class AccountAdapter(DefaultAccountAdapter):
    """Audits what allauth does to an account."""

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def login(self, request: HttpRequest, user: Any) -> None:
        super().login(request, user)
        audit.record(user, Verb.SIGNED_IN, About.USER, user.username)

    def logout(self, request: HttpRequest) -> None:
        actor = actor_of(request)
        super().logout(request)
        audit.record(actor, Verb.SIGNED_OUT, About.USER, actor.username)

    def authentication_failed(self, request: HttpRequest, **credentials: Any) -> None:
        # An unknown name is not kept: it is often a password typed in the wrong box.
        if user := User.objects.filter(username__iexact=credentials.get("username", "")).first():
            audit.record(SYSTEM, Verb.SIGN_IN_FAILED, About.USER, user.username)

    @transaction.atomic
    def set_password(self, user: Any, password: str) -> None:
        super().set_password(user, password)
        audit.record(user, Verb.PASSWORD_CHANGED, About.USER, user.username)
