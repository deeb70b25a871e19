from config.settings import *  # noqa: F403
from config.settings import INSTALLED_APPS, MIDDLEWARE, TEMPLATES

INSTALLED_APPS += ["django.contrib.admin"]
MIDDLEWARE.remove("core.middleware.AccessMiddleware")
TEMPLATES[0]["OPTIONS"]["context_processors"].remove("config.navigation.context")
FORM_RENDERER = "django.forms.renderers.DjangoTemplates"
ROOT_URLCONF = "benchmarks.admin.urls"
