from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from core.forms import attempt
from core.permissions import Can, actor_of, allow
from governance.calibration import percentiles, services
from practitioners.vocabulary import PROFESSIONS
from scoring.engine.card import Card
from scoring.models import Version


class CalibrationForm(forms.Form):
    def __init__(self, card: Card, data: Any) -> None:
        super().__init__(data)
        if card.slug == percentiles.BY_PROFESSION:
            weak = percentiles.weakly_predicted()
            self.fields["include"] = forms.MultipleChoiceField(
                label="Also give a tier to",
                required=False,
                widget=forms.CheckboxSelectMultiple,
                choices=[(name, f"{PROFESSIONS[name]} ({ppv:g}%)") for name, ppv in weak.items()],
                initial=list(percentiles.review_thresholds(card)),
                help_text="In brackets is the share of those at the paper's threshold who drew a"
                " complaint within two years. Most of their flags would be false alarms.",
            )


@allow(Can.MANAGE_SCORECARDS)
def calibrate(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_of(request)
    version = get_object_or_404(Version.objects.visible_to(actor), scorecard__slug=slug)
    card = version.card
    form = CalibrationForm(card, request.POST if request.method == "POST" else None)

    def draft() -> services.Calibration:
        include = form.cleaned_data.get("include")
        return services.calibrate(actor=actor, version=version, include=include)

    if done := attempt(form, draft):
        messages.success(request, "Drafted. Preview its impact before you submit it.")
        return redirect(done.proposal)
    context = {
        "version": version,
        "form": form,
        "possible": percentiles.can_calibrate(card),
        "fewest": percentiles.FEWEST,
        "cutoffs": {
            card.timeline.FACTS[name].label: card.cutoffs.get(name)
            for name in percentiles.measures(card)
        },
        "thresholds": {PROFESSIONS[p]: n for p, n in percentiles.review_thresholds(card).items()},
    }
    return render(request, "governance/calibration/calibrate.html", context)
