from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from core.paging import page_of
from core.permissions import Can, actor_of, allow
from episodes.filters import EpisodeFilter
from episodes.models import Episode


@allow(Can.VIEW_EPISODES)
def find(request: HttpRequest) -> HttpResponse:
    found = EpisodeFilter(request.GET, Episode.objects.visible_to(actor_of(request)))
    context = {"form": found.form, "page": page_of(found.qs, request)}
    return render(request, "episodes/find.html", context)


@allow(Can.VIEW_EPISODES)
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    episodes = Episode.objects.visible_to(actor_of(request))
    episode = get_object_or_404(episodes, pk=pk)
    other_stays = episodes.filter(patient_id=episode.patient_id).exclude(pk=pk)
    return render(request, "episodes/detail.html", {"episode": episode, "other_stays": other_stays})
