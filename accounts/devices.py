"""Authenticator apps and recovery codes, which allauth stores and checks."""

import base64

from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.mfa.models import Authenticator
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP
from cryptography.fernet import Fernet, InvalidToken
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.crypto import salted_hmac

from accounts.models import User
from accounts.services import end_sessions
from audit import services as audit
from audit.models import About, Verb
from core.errors import Conflict


class DeviceAdapter(DefaultMFAAdapter):
    """Encrypts with a key from the home, so that the database alone gives no codes."""

    def encrypt(self, text: str) -> str:
        return _cipher().encrypt(text.encode()).decode()

    def decrypt(self, encrypted_text: str) -> str:
        try:
            return _cipher().decrypt(encrypted_text).decode()
        except InvalidToken:
            raise ValidationError(
                "Forewarn's secret key has changed. Have your authenticator reset."
            ) from None


def _cipher() -> Fernet:
    key = salted_hmac("authenticator secrets", "", algorithm="sha256").digest()
    return Fernet(base64.urlsafe_b64encode(key))


def is_enrolled(user: User) -> bool:
    return bool(Authenticator.objects.filter(user=user, type=Authenticator.Type.TOTP).exists())


def codes_left(user: User) -> int:
    stored = Authenticator.objects.get(user=user, type=Authenticator.Type.RECOVERY_CODES)
    return len(RecoveryCodes(stored).get_unused_codes())


@transaction.atomic
def enrol(*, actor: User, secret: str, code: str) -> list[str]:
    """Gives the recovery codes. Sessions that were opened by the password alone end."""
    _lock(actor)
    if is_enrolled(actor):
        raise Conflict("This account has an authenticator already.")
    if not TOTP.activate(actor, secret).validate_code(code):
        raise ValidationError({"code": "That is not the code that the app should show now."})
    end_sessions(actor)
    audit.record(actor, Verb.DEVICE_ENROLLED, About.USER, actor.username)
    return _new_codes(actor)


@transaction.atomic
def replace_recovery_codes(*, actor: User) -> list[str]:
    _lock(actor)
    if not is_enrolled(actor):
        raise Conflict("This account has no authenticator.")
    audit.record(actor, Verb.RECOVERY_CODES_MADE, About.USER, actor.username)
    return _new_codes(actor)


def forget(user: User) -> None:
    if not is_enrolled(user):
        raise Conflict(f"{user} has no authenticator.")
    Authenticator.objects.filter(user=user).delete()


def _lock(user: User) -> None:
    now = User.objects.select_for_update(no_key=True).get(pk=user.pk)
    if now.times_access_ended != user.times_access_ended:
        raise Conflict("Your account has just been changed. Sign in again.")


def _new_codes(user: User) -> list[str]:
    Authenticator.objects.filter(user=user, type=Authenticator.Type.RECOVERY_CODES).delete()
    return RecoveryCodes.activate(user).get_unused_codes()
