from typing import Any

from django.db.models import Count, Prefetch, prefetch_related_objects
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from complaints import search
from complaints.filters import WORKLISTS, ComplaintFilter, in_worklist
from complaints.forms.intake import SearchForm
from complaints.models import Complaint, Draft, Respondent
from core.paging import page_of
from core.permissions import Can, actor_of, allow
from practitioners.models import Practitioner

EVERY_CASE = "all"
RESULTS_SHOWN = 10
# A list reads no more than it shows.
LISTED = [
    "reference",
    "received",
    "closed",
    "restricted",
    "urgent",
    "stage",
    "due",
    "assignee__username",
]
LISTED_OF_RESPONDENTS = [
    "complaint",
    "issues",
    "practitioner__name",
    "practitioner__registration_number",
]


@allow(Can.VIEW_COMPLAINTS)
def cases(request: HttpRequest, name: str | None = None) -> HttpResponse:
    actor, user = actor_of(request), request.user
    worklists = {
        n: each for n, each in WORKLISTS.items() if n != "mine" or actor.can(Can.WORK_COMPLAINTS)
    }
    name = name or ("mine" if "mine" in worklists else EVERY_CASE)
    if name not in {*worklists, EVERY_CASE}:
        raise Http404
    visible = Complaint.objects.visible_to(actor)
    sizes = visible.open().aggregate(
        **{f"{n}_size": Count("pk", filter=each.holds(user)) for n, each in worklists.items()}
    )
    found = ComplaintFilter(request.GET, visible.select_related("assignee").only(*LISTED))
    # After the filters, one of which has an order of its own.
    matching: Any = found.qs
    listed = matching if name == EVERY_CASE else in_worklist(matching, name, user)
    page = page_of(listed, request)
    named = Respondent.objects.select_related("practitioner").only(*LISTED_OF_RESPONDENTS)
    prefetch_related_objects(page.rows, Prefetch("respondents", named, to_attr="named"))
    context = {
        "name": name,
        "worklist": worklists.get(name),
        "tiles": [(n, each.label, sizes[f"{n}_size"]) for n, each in worklists.items()],
        "form": found.form,
        "page": page,
        "drafts": Draft.objects.filter(user=user.pk).order_by("-saved_at")
        if name == "mine"
        else [],
    }
    return render(request, "complaints/cases.html", context)


@allow(Can.VIEW_COMPLAINTS)
def find(request: HttpRequest) -> HttpResponse:
    """The one search box."""
    actor, form = actor_of(request), SearchForm(request.GET)
    form.fields["search"].label = "A name, a number, a reference, or words from a complaint"
    form.fields["search"].widget.attrs["autofocus"] = True
    context: dict[str, Any] = {"form": form, "most": RESULTS_SHOWN}
    if query := form.query:
        register = Practitioner.objects.visible_to(actor)
        found = search.find_cases(actor, query, RESULTS_SHOWN)
        context["practitioners"] = list(register.search(query)[:RESULTS_SHOWN])
        context["cases"] = [(case, search.excerpt(case.summary, query)) for case in found]
    return render(request, "complaints/search.html", context)
