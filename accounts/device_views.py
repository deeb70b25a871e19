"""Setting up an authenticator, and giving its code.

allauth's own pages would keep a new secret in the session, and so in the database, in the clear.
"""

import base64
from typing import Any, cast

from allauth.account.forms import ReauthenticateForm
from allauth.account.internal.decorators import login_stage_required
from allauth.mfa.base.forms import AuthenticateForm
from allauth.mfa.models import Authenticator
from allauth.mfa.stages import AuthenticateStage
from allauth.mfa.totp.internal.auth import generate_totp_secret
from csp.decorators import csp_update
from django import forms
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.debug import sensitive_post_parameters

from accounts import devices, second_factor
from accounts.models import User
from audit import services as audit
from audit.models import About, Verb
from core.forms import attempt
from core.permissions import SYSTEM, Can, allow

NEW_SECRET = "new_authenticator"  # noqa: S105 - its name in the session


class EnrolForm(ReauthenticateForm):
    """The password again, so that a passer-by cannot put their own device on an open session."""

    code = forms.CharField(
        label="Code from the app",
        max_length=20,
        widget=forms.TextInput({"autocomplete": "one-time-code", "inputmode": "numeric"}),
    )
    field_order = ["code"]


@allow(Can.USE_FOREWARN)
@sensitive_post_parameters()
@csp_update({"img-src": ["'self'", "data:"]})  # the QR code
def authenticator(request: HttpRequest) -> HttpResponse:
    user = cast("User", request.user)
    return _manage(request, user) if devices.is_enrolled(user) else _enrol(request, user)


def _enrol(request: HttpRequest, user: User) -> HttpResponse:
    adapter, form = devices.DeviceAdapter(), EnrolForm(request.POST or None, user=user)
    if NEW_SECRET not in request.session:  # or a reload would spoil what was scanned
        request.session[NEW_SECRET] = adapter.encrypt(generate_totp_secret())
    secret = adapter.decrypt(request.session[NEW_SECRET])
    if codes := attempt(
        form, lambda: devices.enrol(actor=user, secret=secret, code=form.cleaned_data["code"])
    ):
        del request.session[NEW_SECRET]
        update_session_auth_hash(request, user)
        second_factor.note_shown(request, user)
        return render(request, "accounts/recovery_codes.html", {"codes": codes})
    picture = adapter.build_totp_svg(adapter.build_totp_url(user, secret))
    context = {
        "form": form,
        "secret": " ".join(secret[at : at + 4] for at in range(0, len(secret), 4)),
        "picture": base64.b64encode(picture.encode()).decode(),
        "required": second_factor.must_enrol(request),
    }
    return render(request, "accounts/enrol.html", context)


def _manage(request: HttpRequest, user: User) -> HttpResponse:
    form = ReauthenticateForm(request.POST or None, user=user)
    if codes := attempt(form, lambda: devices.replace_recovery_codes(actor=user)):
        return render(request, "accounts/recovery_codes.html", {"codes": codes})
    context = {"form": form, "left": devices.codes_left(user)}
    return render(request, "accounts/authenticator.html", context)


def _ask_for_code(request: Any) -> Any:
    stage = request._login_stage
    user = stage.login.user
    form = AuthenticateForm(request.POST or None, user=user)
    if not form.is_valid():
        if form.has_error("code", "incorrect_code"):
            audit.record(SYSTEM, Verb.SIGN_IN_FAILED, About.USER, user.username, {"wrong": "code"})
        return render(request, "accounts/code.html", {"form": form})
    form.save()
    used = cast("Authenticator", form.authenticator)
    if used.type == Authenticator.Type.RECOVERY_CODES:
        left = devices.codes_left(user)
        audit.record(user, Verb.RECOVERY_CODE_USED, About.USER, user.username, {"left": left})
        messages.warning(request, f"That recovery code is now spent. You have {left} left.")
    second_factor.note_shown(request, user)
    return stage.exit()


# Reached only with the right password, and before there is a signed-in session.
ask_for_code = login_stage_required(AuthenticateStage.key, "account_login")(_ask_for_code)
