from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.db.models.functions import Lower

from accounts.roles import PERMISSIONS, Role
from core.fields import ChoiceListField
from core.models import each_one_of
from core.permissions import Can


class RolesField(ChoiceListField):
    vocabulary = Role.values


class User(AbstractBaseUser):
    username = models.CharField(
        max_length=150, unique=True, validators=[UnicodeUsernameValidator()]
    )
    roles = RolesField()
    is_active = models.BooleanField(default=True)

    objects = BaseUserManager["User"]()

    USERNAME_FIELD = "username"

    class Meta:
        constraints = [
            each_one_of("roles", Role.values),
            models.UniqueConstraint(Lower("username"), name="user_name_unique_in_any_case"),
        ]

    def can(self, permission: Can) -> bool:
        return self.is_active and any(permission in PERMISSIONS[role] for role in self.roles)
