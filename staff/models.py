import hashlib
from typing import Self

from django.conf import settings
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import models
from django.utils import timezone


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def opened_by(self, secret: str) -> Self:
        """A password that the operator has set since also ends an invitation."""
        return self.select_related("user").filter(
            digest=digest_of(secret),
            expires__gt=timezone.now(),
            user__password__startswith=UNUSABLE_PASSWORD_PREFIX,
        )


class Invitation(models.Model):
    """A link on which someone sets their password. Only a digest of its secret is kept."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True)
    digest = models.CharField(max_length=64, unique=True)
    invited_by = models.CharField(max_length=150)
    expires = models.DateTimeField()

    objects = InvitationQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Invitation of user {self.pk}"
