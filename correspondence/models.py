from django.conf import settings
from django.db import models
from django.utils import timezone


class Notice(models.Model):
    """A nudge inside the product. It names no case, because access may change before it is read."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="notices")
    text = models.CharField(max_length=200)
    url = models.CharField(max_length=200)
    at = models.DateTimeField(default=timezone.now)
    read = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.text
