"""The search index. `practitioners.indexing` writes it."""

from django.db import models

from core.fields import KeyField
from practitioners import names


class NameKey(models.Model):
    """A row for each word of each name that a person has had. See `names.keys`."""

    practitioner = models.ForeignKey(
        "practitioners.Practitioner", models.CASCADE, related_name="name_keys"
    )
    key = KeyField(max_length=names.MAX_KEY_LENGTH)

    class Meta:
        indexes = [models.Index(name="name_key_by_key", fields=["key", "practitioner"])]

    def __str__(self) -> str:
        return self.key


class Spelling(models.Model):
    """Each distinct word in the register's names, once for each of its `spelling.clues`."""

    clue = KeyField(max_length=names.MAX_KEY_LENGTH)
    word = KeyField(max_length=names.MAX_KEY_LENGTH)

    class Meta:
        # Not unique: a word that two writers add at once does no harm, and neither has to wait.
        indexes = [models.Index(name="spelling_by_clue", fields=["clue", "word"])]

    def __str__(self) -> str:
        return self.word
