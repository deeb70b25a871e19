"""The product's settings, kept away from any real home, database or broker."""

import os
import tempfile

_scratch = tempfile.TemporaryDirectory(prefix="forewarn-tests-")
os.environ.update(
    FOREWARN_HOME=_scratch.name,
    FOREWARN_TIME_ZONE="Australia/Melbourne",
    FOREWARN_URL="",
    FOREWARN_IDLE_MINUTES="",
    FOREWARN_TOTP_ROLES="none",  # the tests of the second factor turn it on
    DATABASE_URL=os.environ.get("TEST_DATABASE_URL", ""),
    REDIS_URL="",
    EMAIL_URL="",
)

from config.settings import *  # noqa: E402, F403

HOME.create()  # noqa: F405
SECRET_KEY = "only for tests"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
CACHES = {"default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}}
WHITENOISE_AUTOREFRESH = True  # each test's client would otherwise scan the static files
# Tests in tests/end_to_end start real workers instead.
CELERY_TASK_ALWAYS_EAGER = CELERY_TASK_EAGER_PROPAGATES = True
