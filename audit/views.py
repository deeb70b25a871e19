from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from audit import reads
from audit.filters import EventFilter
from audit.models import Event
from core.paging import page_of
from core.permissions import Can, actor_of, allow


@allow(Can.VIEW_AUDIT)
def trail(request: HttpRequest) -> HttpResponse:
    reads.collect()
    events = EventFilter(request.GET, Event.objects.visible_to(actor_of(request)))
    context = {"form": events.form, "page": page_of(events.qs, request)}
    return render(request, "audit/trail.html", context)
