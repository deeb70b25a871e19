from datetime import date, timedelta
from typing import Any

from django import forms
from django.db.models import Case, Q, QuerySet, When
from django.utils import timezone
from django_filters import rest_framework as filters

from core.validators import validate_past_date
from episodes.models import Episode

WARD_IN_USE_FOR = timedelta(days=31)


class WardFilter(filters.FilterSet):
    """A day's discharges and the patients still in, by ward, with the discharges first."""

    day = filters.DateFilter(
        label="Day",
        method="on",
        widget=forms.DateInput({"type": "date"}),
        validators=[validate_past_date],
    )
    ward = filters.CharFilter(widget=forms.Select)
    show = filters.ChoiceFilter(
        label="Show",
        method="only",
        choices=[("discharged", "Discharged that day"), ("in", "Still in")],
        empty_label="Discharged and still in",
    )

    def __init__(self, data: Any, queryset: QuerySet[Episode], **options: Any) -> None:
        asked = dict((data or {}).items())
        asked["day"] = asked.get("day", "").strip() or timezone.localdate()
        super().__init__(asked, queryset, **options)

    def filter_queryset(self, queryset: QuerySet[Episode]) -> QuerySet[Episode]:
        found: QuerySet[Episode] = super().filter_queryset(queryset)
        still_in = Case(When(discharged=None, then=1), default=0)
        return found.annotate(still_in=still_in).order_by("ward", "still_in", "id")

    def on(self, episodes: QuerySet[Episode], name: str, day: date) -> QuerySet[Episode]:
        return episodes.filter(Q(discharged=day) | Q(discharged=None, admitted__lte=day))

    def only(self, episodes: QuerySet[Episode], name: str, which: str) -> QuerySet[Episode]:
        return episodes.filter(discharged__isnull=which == "in")

    def offer_wards(self, episodes: QuerySet[Episode]) -> None:
        """Those in use lately, so that the cost does not grow with the years of history."""
        lately = (timezone.localdate() - WARD_IN_USE_FOR, timezone.localdate())
        in_use = episodes.filter(Q(discharged=None) | Q(discharged__range=lately))
        wards = {*in_use.order_by().values_list("ward", flat=True).distinct()}
        wards.add(self.form["ward"].value() or "")
        named = [(ward, ward) for ward in sorted(wards) if ward]
        self.form.fields["ward"].widget.choices = [("", "All wards"), *named]
