from importlib import import_module

from django.apps import AppConfig


class LettersConfig(AppConfig):
    name = "complaints.letters"
    label = "case_letters"

    def ready(self) -> None:
        import_module("complaints.letters.receivers")
        import_module("complaints.letters.tasks")
