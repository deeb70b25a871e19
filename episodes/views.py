from functools import partial
from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from core.editing import edit_page
from core.errors import Conflict
from core.forms import attempt
from core.paging import page_of
from core.permissions import Can, actor_of, allow
from episodes import forms, services
from episodes.filters import EpisodeFilter
from episodes.models import Episode, EpisodeQuerySet


def _episodes(request: HttpRequest) -> EpisodeQuerySet:
    return Episode.objects.visible_to(actor_of(request))


@allow(Can.VIEW_EPISODES)
def find(request: HttpRequest) -> HttpResponse:
    found = EpisodeFilter(request.GET, _episodes(request))
    context = {"form": found.form, "page": page_of(found.qs, request)}
    return render(request, "episodes/find.html", context)


@allow(Can.VIEW_EPISODES)
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    episode = get_object_or_404(_episodes(request), pk=pk)
    other_stays = _episodes(request).filter(patient_id=episode.patient_id).exclude(pk=pk)
    return render(request, "episodes/detail.html", {"episode": episode, "other_stays": other_stays})


@allow(Can.CHANGE_EPISODES)
def add(request: HttpRequest) -> HttpResponse:
    form = forms.EpisodeForm(request.POST if request.method == "POST" else None)

    def enter() -> Episode:
        try:
            return services.add_episode(actor=actor_of(request), values=form.values())
        except Conflict:
            if same := _episodes(request).filter(**form.values()).first():  # a second submit
                return same
            raise

    if episode := attempt(form, enter):
        messages.success(request, f"{episode} was saved.")
        return redirect(episode)
    return render(request, "episodes/add.html", {"form": form})


@allow(Can.CHANGE_EPISODES)
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    return _change_page(request, pk, forms.ChangeForm, "episodes/edit.html")


@allow(Can.CHANGE_EPISODES)
def discharge(request: HttpRequest, pk: int) -> HttpResponse:
    return _change_page(request, pk, forms.DischargeForm, "episodes/discharge.html")


@allow(Can.CHANGE_EPISODES)
def one_value(request: HttpRequest, pk: int, field: str) -> HttpResponse:
    if field not in forms.VALUE_FORMS:
        raise Http404
    return _change_page(request, pk, forms.VALUE_FORMS[field], "episodes/value.html")


@allow(Can.CHANGE_EPISODES)
@require_POST
def judge(request: HttpRequest, pk: int) -> HttpResponse:
    episode = get_object_or_404(_episodes(request), pk=pk)
    form = forms.JudgementForm(request.POST)
    if not form.is_valid():
        raise BadRequest(f"A judgement is one of: {', '.join(forms.JUDGEMENTS)}.")
    return _change(request, episode, form.cleaned_data)


def _change_page(
    request: HttpRequest, pk: int, form_class: type[forms.EpisodeForm], template: str
) -> HttpResponse:
    save = partial(_change, request)
    return edit_page(request, _episodes(request), pk, form_class, save, template)


def _change(request: HttpRequest, episode: Episode, values: dict[str, Any]) -> HttpResponse:
    """Save, and go back to the list that the person came from, or else to the episode."""
    services.change_episode(actor=actor_of(request), episode_pk=episode.pk, values=values)
    messages.success(request, f"{episode} was saved.")
    back = request.GET.get("next", "")
    ours = back.startswith("/") and url_has_allowed_host_and_scheme(back, allowed_hosts=None)
    return redirect(back if ours else episode)
