from datetime import date, datetime, time

import django_filters
from django import forms
from django.db.models import QuerySet
from django.utils import timezone

from audit.models import Event, Verb


class EventFilter(django_filters.FilterSet):
    subject = django_filters.CharFilter(label="Number, reference or name")
    actor = django_filters.CharFilter(label="Done by")
    verb = django_filters.ChoiceFilter(label="Event", choices=Verb.choices, empty_label="Any")
    until = django_filters.DateFilter(
        label="On or before", method="filter_until", widget=forms.DateInput({"type": "date"})
    )

    class Meta:
        model = Event
        fields = ["subject", "actor", "verb", "until"]

    def filter_until(self, events: QuerySet[Event], name: str, day: date) -> QuerySet[Event]:
        day = min(day, timezone.localdate())
        return events.filter(at__lte=timezone.make_aware(datetime.combine(day, time.max)))
