from django.apps import AppConfig
from django.db.models import Field, ForeignObject

from core.bulk import Among


class CoreConfig(AppConfig):
    name = "core"

    def ready(self) -> None:
        Field.register_lookup(Among)
        ForeignObject.register_lookup(Among)
