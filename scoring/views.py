from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from core.permissions import Can, actor_of, allow
from scoring.engine.card import PROVENANCES
from scoring.models import Version


@allow(Can.USE_FOREWARN)
def scorecards(request: HttpRequest) -> HttpResponse:
    versions = Version.objects.visible_to(actor_of(request))
    return render(request, "scoring/scorecards.html", {"versions": versions})


@allow(Can.USE_FOREWARN)
def scorecard(request: HttpRequest, slug: str) -> HttpResponse:
    version = get_object_or_404(Version.objects.visible_to(actor_of(request)), scorecard__slug=slug)
    context = {"version": version, "card": version.card, "provenances": PROVENANCES}
    return render(request, "scoring/scorecard.html", context)
