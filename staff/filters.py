from typing import Any

import django_filters
from django.db.models import Q, QuerySet

from accounts.roles import Role
from staff.selectors import Status


class UserFilter(django_filters.FilterSet):
    search = django_filters.CharFilter(label="Name or email", method="find", max_length=200)
    role = django_filters.ChoiceFilter(
        "roles", "contains", label="Role", choices=Role.choices, empty_label="Any"
    )
    status = django_filters.ChoiceFilter(label="Status", choices=Status.choices, empty_label="Any")

    def find(self, users: QuerySet[Any], _: str, text: str) -> QuerySet[Any]:
        named = Q(username__icontains=text) | Q(full_name__icontains=text)
        return users.filter(named | Q(email__icontains=text))
