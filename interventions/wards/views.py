from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from core.paging import Page, page_of
from core.permissions import Can, actor_of, allow
from episodes.models import Episode
from interventions.wards.filters import WardFilter
from interventions.wards.selectors import stays


@allow(Can.VIEW_EPISODES)
def ward_list(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    episodes = Episode.objects.visible_to(actor)
    found = WardFilter(request.GET, episodes)
    found.offer_wards(episodes)
    page = page_of(found.qs, request) if found.is_valid() else Page([], None)
    listed = stays(actor, page.rows)
    context = {
        "form": found.form,
        "page": page,
        "stays": listed,
        "being_scored": next((stay for stay in listed if stay.sheet.pending), None),
        "uncalibrated": next((stay for stay in listed if stay.unset_cutoffs), None),
    }
    return render(request, "interventions/wards/list.html", context)
