"""The five roles, and all that each may do. What is not listed is denied."""

from django.db import models

from core.permissions import Can


class Role(models.TextChoices):
    OFFICER = "officer"
    SUPERVISOR = "supervisor"
    COORDINATOR = "coordinator"
    ADMINISTRATOR = "administrator"
    AUDITOR = "auditor"


_OFFICER = {
    Can.USE_FOREWARN,
    Can.VIEW_REGISTER,
    Can.CHANGE_REGISTER,
    Can.VIEW_COMPLAINTS,
    Can.WORK_COMPLAINTS,
    Can.VIEW_FLAGS,
    Can.CARRY_OUT,
}

PERMISSIONS: dict[str, set[Can]] = {
    Role.OFFICER: _OFFICER,
    Role.SUPERVISOR: _OFFICER
    | {Can.SUPERVISE_COMPLAINTS, Can.DECIDE_PRACTITIONER_FLAGS, Can.VIEW_REPORTS, Can.EXPORT},
    Role.COORDINATOR: {
        Can.USE_FOREWARN,
        Can.VIEW_EPISODES,
        Can.CHANGE_EPISODES,
        Can.VIEW_FLAGS,
        Can.DECIDE_EPISODE_FLAGS,
        Can.EXPORT_EPISODES,
    },
    Role.ADMINISTRATOR: {
        Can.USE_FOREWARN,
        Can.IMPORT,
        Can.MANAGE_USERS,
        Can.MANAGE_SETTINGS,
        Can.MANAGE_SCORECARDS,
        Can.VIEW_STUDIES,
    },
    Role.AUDITOR: {
        Can.USE_FOREWARN,
        Can.VIEW_REGISTER,
        Can.VIEW_COMPLAINTS,
        Can.VIEW_EVERY_CASE,
        Can.VIEW_EPISODES,
        Can.VIEW_FLAGS,
        Can.VIEW_REPORTS,
        Can.VIEW_AUDIT,
        Can.EXPORT,
        Can.EXPORT_EPISODES,
        Can.VIEW_STUDIES,
    },
}
