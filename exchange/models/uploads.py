"""All that is personal and short-lived about an import that came by a page or the API."""

import uuid
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import Self

from django.conf import settings
from django.db import models
from django.utils import timezone
from pydantic import TypeAdapter

from core.permissions import Actor, Can
from exchange.models.imports import Import
from exchange.reading import Options, Survey
from exchange.uploads.report import Report

KEPT_FOR = timedelta(days=7)


def uploads_folder() -> Path:
    return settings.HOME.path / "uploads"


class UploadQuerySet(models.QuerySet["Upload"]):
    def visible_to(self, actor: Actor) -> Self:
        """An administrator may see no record, so a file is for its sender's eyes alone."""
        own = self.filter(record__asked_by=actor.username)
        return own if actor.can(Can.IMPORT) else own.none()


class Upload(models.Model):
    record = models.OneToOneField(Import, models.CASCADE, primary_key=True, related_name="upload")
    token = models.UUIDField(default=uuid.uuid4, unique=True)
    sha256 = models.CharField(max_length=64)
    touched_at = models.DateTimeField(default=timezone.now)
    revision = models.PositiveIntegerField(default=1, help_text="Goes up with each check.")
    guided = models.BooleanField(default=False, help_text="Stop to ask about anything unknown.")
    confirmed = models.BooleanField(default=False)
    skip_invalid = models.BooleanField(default=False)
    # Text, because PostgreSQL's JSON cannot hold every character that a file can.
    options_json = models.TextField(default="{}")
    survey_json = models.TextField(blank=True)
    report_json = models.TextField(blank=True)

    objects = UploadQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Upload of import {self.pk}"

    @property
    def folder(self) -> Path:
        """Nothing that the sender chose reaches the file system."""
        return uploads_folder() / self.token.hex

    @property
    def file(self) -> Path:
        return self.folder / "file"

    def refused_file(self, file_type: str) -> Path:
        return self.folder / f"refused.{file_type}"

    @property
    def expires_at(self) -> datetime:
        return self.touched_at + KEPT_FOR

    @property
    def options(self) -> Options:
        return Options.model_validate_json(self.options_json)

    @cached_property
    def survey(self) -> Survey | None:
        return TypeAdapter(Survey).validate_json(self.survey_json) if self.survey_json else None

    @cached_property
    def report(self) -> Report | None:
        return Report.model_validate_json(self.report_json) if self.report_json else None

    def remember(self, survey: Survey | None, report: Report | None = None) -> None:
        self.survey, self.report = survey, report
        self.survey_json = TypeAdapter(Survey).dump_json(survey).decode() if survey else ""
        self.report_json = report.model_dump_json() if report else ""
        self.save()
