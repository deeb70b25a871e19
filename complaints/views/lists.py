from datetime import date
from typing import Any, cast

from django.db.models import Count, QuerySet, Value
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from complaints import search
from complaints.filters import WORKLISTS, ComplaintFilter, in_worklist
from complaints.forms.intake import SearchForm
from complaints.models import Complaint, Draft
from complaints.models.complaint import ComplaintQuerySet
from complaints.views.rows import as_listed, rows_of
from core.filters import blank_form
from core.paging import first_page, page_of
from core.permissions import Can, actor_of, allow
from core.rights import Rights, rights_of
from core.subqueries import compiled
from practitioners.models import Practitioner

EVERY_CASE = "all"
RESULTS_SHOWN = 10


@allow(Can.VIEW_COMPLAINTS)
def cases(request: HttpRequest, name: str | None = None) -> HttpResponse:
    rights, today = rights_of(actor_of(request)), timezone.localdate()
    user_id = cast("int", request.user.pk)
    worklists = {
        n: each for n, each in WORKLISTS.items() if n != "mine" or rights.can(Can.WORK_COMPLAINTS)
    }
    name = name or ("mine" if "mine" in worklists else EVERY_CASE)
    if name not in {*worklists, EVERY_CASE}:
        raise Http404
    if request.GET:
        found: Any = ComplaintFilter(request.GET, Complaint.objects.visible_to(rights))
        # After the filters, one of which has an order of its own.
        form, page = found.form, page_of(_listed(found.qs, name, user_id), request)
    else:
        form, page = blank_form(ComplaintFilter), _unfiltered(rights, name, user_id, today)
    sizes = dict(zip(WORKLISTS, _sizes(rights, user_id, today).rows()[0], strict=True))
    context = {
        "name": name,
        "worklist": worklists.get(name),
        "part": "" if name == EVERY_CASE else name,
        "tiles": [(n, each.label, sizes[n]) for n, each in worklists.items()],
        "form": form,
        "page": page,
        "rows": rows_of(page.rows),
        "drafts": _drafts(user_id).records(Draft) if name == "mine" else [],
    }
    return render(request, "complaints/cases.html", context)


def _listed(cases: ComplaintQuerySet, name: str, user_id: int) -> ComplaintQuerySet:
    shown = as_listed(cases)
    return shown if name == EVERY_CASE else in_worklist(shown, name, user_id)


@first_page
def _unfiltered(rights: Rights, name: str, user_id: int, today: date) -> ComplaintQuerySet:
    """What is overdue depends on `today`, so each day has its own query."""
    return _listed(Complaint.objects.visible_to(rights), name, user_id)


@compiled
def _drafts(user_id: int) -> QuerySet[Draft]:
    return Draft.objects.filter(user=user_id).order_by("-saved_at")


@compiled
def _sizes(rights: Rights, user_id: int, today: date) -> QuerySet[Any]:
    """One row, with the size of each worklist."""
    sizes = [Count("pk", filter=each.holds(user_id)) for each in WORKLISTS.values()]
    # Grouped by a constant, because `aggregate` would run at once.
    as_one = Complaint.objects.visible_to(rights).open().order_by().values(group=Value(1))
    return as_one.annotate(**dict(zip(WORKLISTS, sizes, strict=True))).values_list(*WORKLISTS)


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
