"""Settings. Importing them writes nothing: `forewarn init` makes the home."""

import os
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import django_stubs_ext
import environ
import platformdirs
import tzlocal
from django.core.exceptions import ImproperlyConfigured

from config import mail, sign_in
from core.home import Home

django_stubs_ext.monkeypatch()  # lets Django's classes take type parameters


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()


BASE_DIR = Path(__file__).resolve().parent.parent
HOME = Home(
    Path(_variable("FOREWARN_HOME") or platformdirs.user_data_dir("forewarn"))
    .expanduser()
    .resolve()
)
SECRET_KEY = HOME.read("secret-key")
SIMULATED = bool(HOME.read("simulated"))


def _url(name: str, *schemes: str) -> str:
    url = _variable(name)
    with suppress(ValueError):
        parts = urlsplit(url)
        if not url or (parts.scheme in schemes and parts.port != 0):
            return url
    raise ImproperlyConfigured(f"{name} must be a whole address that starts with {schemes[0]}://.")


INSTALLED_APPS = [
    "operations",  # first, so that its commands replace Django's
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "knox",
    "core",
    "audit",
    "accounts",
    "practitioners",
    "correspondence",
    "complaints",
    "complaints.letters",
    "episodes",
    "scoring",
    "interventions",
    "reports",
    "staff",
    "exchange",
    "governance",
    "studies",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "accounts.idle.IdleMiddleware",
    "accounts.second_factor.SecondFactorMiddleware",
    "core.middleware.AccessMiddleware",
]

ROOT_URLCONF = "config.urls"

# Time and language

TIME_ZONE = (
    HOME.read("time-zone")
    or _variable("FOREWARN_TIME_ZONE")
    or tzlocal.get_localzone_name()
    or "UTC"
)
try:
    ZoneInfo(TIME_ZONE)
except (ZoneInfoNotFoundError, ValueError, IsADirectoryError):
    raise ImproperlyConfigured(
        f"FOREWARN_TIME_ZONE is {TIME_ZONE!r}, which is no time zone. Use a name such as"
        " Australia/Melbourne."
    ) from None

LANGUAGE_CODE = "en"
USE_I18N = False
FORMAT_MODULE_PATH = "config.formats"

# Database

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

_database: dict[str, Any]
# A demo never reaches an agency's real database or broker.
if not SIMULATED and (_database_url := _url("DATABASE_URL", "postgres", "postgresql")):
    _database = environ.Env.db_url_config(_database_url)
else:
    _database = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": HOME.path / "forewarn.sqlite3",
        "OPTIONS": {
            # Take the one write lock at BEGIN and wait for it, rather than fail half way.
            "transaction_mode": "IMMEDIATE",
            "timeout": 120,
            "init_command": (
                "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA cache_size=-131072;"
                " PRAGMA journal_size_limit=67108864; PRAGMA temp_store=MEMORY;"
                " PRAGMA wal_autocheckpoint=10000"
            ),
        },
    }
DATABASES = {"default": {**_database, "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}

# Broker and cache

CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any]
if not SIMULATED and (REDIS_URL := _url("REDIS_URL", "redis", "rediss")):
    CELERY_BROKER_URL = REDIS_URL
    # A request waits for its message to be sent, so a Redis that has stalled must not be awaited.
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "socket_connect_timeout": 2,
        "socket_timeout": 2,
        "max_retries": 0,
    }
else:
    CELERY_BROKER_URL = "filesystem://localhost"
    CELERY_BROKER_TRANSPORT = "core.broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "data_folder_in": str(HOME.queue),
        "data_folder_out": str(HOME.queue),
        "control_folder": str(HOME.queue / "control"),
        "polling_interval": 0.02,
    }

# It holds the sign-in limits, so it is in the home: signing in must not depend on the broker.
CACHES = {
    "template_fragments": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
    "default": {
        "BACKEND": "django.core.cache.backends.filebased.FileBasedCache",
        "LOCATION": str(HOME.path / "cache"),
        "OPTIONS": {"MAX_ENTRIES": 10_000},  # beyond this, limits are forgotten at random
    },
}

# Long jobs have a queue of their own, so that they never delay a rescore.
SCORES_QUEUE = "forewarn-scores"
JOBS_QUEUE = "forewarn-jobs"
# A study can take many minutes, and no letter or import should wait for it.
STUDIES_QUEUE = "forewarn-studies"
SWEEP_INTERVAL = timedelta(seconds=10)

CELERY_TASK_DEFAULT_QUEUE = SCORES_QUEUE
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False  # the sweep is the retry
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_DB_REUSE_MAX = 1000
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"  # an interval needs no state on disk
CELERY_BEAT_SCHEDULE = {
    "rescore": {"task": "scoring.tasks.sweep", "schedule": SWEEP_INTERVAL},
    "seal": {"task": "audit.tasks.seal", "schedule": SWEEP_INTERVAL},
    "imports": {"task": "exchange.tasks.sweep", "schedule": SWEEP_INTERVAL},
    "versions": {"task": "governance.tasks.start_those_due", "schedule": 60},
    # A run that waited behind a long job is dropped, as the next one does its work.
    **{
        task: {"task": task, "schedule": every, "options": {"queue": queue, "expires": every}}
        for task, every, queue in [
            ("reports.tasks.refresh_census", 60, JOBS_QUEUE),
            ("complaints.letters.tasks.sweep", 60, JOBS_QUEUE),
            ("interventions.tasks.sweep", 60, JOBS_QUEUE),
            ("complaints.tasks.send_digests", 300, JOBS_QUEUE),
            ("studies.tasks.start_monthly_checks", 900, JOBS_QUEUE),
            ("studies.tasks.sweep", 10, STUDIES_QUEUE),
        ]
    },
}

# Email

MAIL_SERVER = (
    None if SIMULATED else mail.server(_variable("EMAIL_URL"), _variable("FOREWARN_FROM_EMAIL"))
)

# Security

PUBLIC_URL = urlsplit(_url("FOREWARN_URL", "https", "http"))
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, [PUBLIC_URL.hostname])]
if PUBLIC_URL.scheme == "https":
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = int(timedelta(days=365).total_seconds())
    ALLAUTH_TRUSTED_PROXY_COUNT = 1

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}
CSRF_FAILURE_VIEW = "core.views.stale_form"
DATA_UPLOAD_MAX_MEMORY_SIZE = 1024 * 1024
MAX_ATTACHMENT_SIZE = 25 * 1024 * 1024

# Sign-in

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {
        "NAME": "django.contrib.auth.password_validation.MinimumLengthValidator",
        "OPTIONS": {"min_length": 12},
    },
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = ACCOUNT_LOGOUT_REDIRECT_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
SESSION_COOKIE_AGE = sign_in.LONGEST_SESSION_MINUTES * 60
IDLE_MINUTES = sign_in.idle_minutes(_variable("FOREWARN_IDLE_MINUTES"))
INVITATION_LIFE = timedelta(days=3)
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"
ACCOUNT_ADAPTER = "accounts.adapter.AccountAdapter"
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_SESSION_REMEMBER = False
ACCOUNT_SIGNUP_FIELDS = ["username*", "password1*"]
ACCOUNT_USER_MODEL_EMAIL_FIELD = None
SECOND_FACTOR_ROLES = sign_in.second_factor_roles(
    "none" if SIMULATED else _variable("FOREWARN_TOTP_ROLES")
)
MFA_ADAPTER = "accounts.devices.DeviceAdapter"
MFA_RECOVERY_CODE_DIGITS = 12
MFA_TOTP_ISSUER = "Forewarn"
MFA_TOTP_TOLERANCE = 1  # a phone's clock may be half a minute out

# Pages

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["core.templatetags.ui", "django.contrib.humanize.templatetags.humanize"],
            "context_processors": [
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "django.template.context_processors.request",
                "config.navigation.context",
            ],
        },
    },
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "NAME": "rows",
        "DIRS": [BASE_DIR / "templates" / "rows"],
        "OPTIONS": {"environment": "core.rows.environment"},
    },
]
FORM_RENDERER = "django.forms.renderers.Jinja2"  # draws widgets three times as fast
STATIC_URL = "static/"
STATICFILES_DIRS = [BASE_DIR / "static"]
MEDIA_ROOT = HOME.files  # never served from an address of their own
WHITENOISE_USE_FINDERS = True  # nothing to collect, so an install is ready as it is

# API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "core.api.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_PAGINATION_CLASS": "core.api.pagination.KeyPagination",
    "DEFAULT_PARSER_CLASSES": ["core.api.parsers.JSONParser"],
    "DEFAULT_PERMISSION_CLASSES": ["core.api.access.StatedPermission"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "UNICODE_JSON": False,  # an error may repeat text that UTF-8 cannot hold
    "EXCEPTION_HANDLER": "core.api.errors.handle",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
REST_KNOX = {"AUTH_HEADER_PREFIX": "Bearer", "TOKEN_TTL": timedelta(days=90)}
SPECTACULAR_SETTINGS = {
    "TITLE": "Forewarn API",
    "DESCRIPTION": "Send `Authorization: Bearer TOKEN`, with a token from `forewarn token NAME`.",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [],  # choices stay beside their fields, and need no names
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # A refused request is the client's to report, and its path may name a person.
    "loggers": {"django.request": {"level": "ERROR"}},
}
