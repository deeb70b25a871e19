from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from core.paging import page_of
from core.permissions import Can, actor_of, allow
from practitioners.filters import PractitionerFilter
from practitioners.models import Practitioner


@allow(Can.VIEW_REGISTER)
def find(request: HttpRequest) -> HttpResponse:
    found = PractitionerFilter(request.GET, Practitioner.objects.visible_to(actor_of(request)))
    context = {"form": found.form, "page": page_of(found.qs, request)}
    return render(request, "practitioners/find.html", context)


@allow(Can.VIEW_REGISTER)
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    practitioner = get_object_or_404(Practitioner.objects.visible_to(actor_of(request)), pk=pk)
    return render(request, "practitioners/detail.html", {"practitioner": practitioner})
