from django.apps import AppConfig


class LettersConfig(AppConfig):
    name = "complaints.letters"
    label = "case_letters"
