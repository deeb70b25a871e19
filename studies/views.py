from collections.abc import Callable
from itertools import count
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts.models import Agency
from core.charts import svg_response
from core.forms import attempt
from core.jobs import ended_meanwhile
from core.paging import page_of
from core.permissions import Can, actor_of, allow
from correspondence import pdf
from governance.models import Proposal
from governance.selectors import versions_of
from scoring.models import Version
from studies import services
from studies.findings import Findings
from studies.forms import PlanForm
from studies.models import Study
from studies.plan import Plan
from studies.recipes import RECIPES
from studies.report import document, provenance


def _study(request: HttpRequest, pk: int) -> Study:
    return get_object_or_404(Study.objects.visible_to(actor_of(request)), pk=pk)


def _findings(study: Study) -> Findings:
    if study.findings is None:
        raise Http404
    return study.findings


@allow(Can.VIEW_STUDIES)
def studies(request: HttpRequest) -> HttpResponse:
    page = page_of(Study.objects.visible_to(actor_of(request)).in_brief(), request)
    return render(request, "studies/studies.html", {"page": page})


@allow(Can.MANAGE_SCORECARDS)
def choose(request: HttpRequest) -> HttpResponse:
    versions = Version.objects.visible_to(actor_of(request))
    return render(request, "studies/choose.html", {"versions": versions, "recipes": RECIPES})


@allow(Can.MANAGE_SCORECARDS)
def validate(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    version = get_object_or_404(versions_of(actor_of(request), slug), number=number)
    return _ask(request, "", lambda plan: services.validation(version, plan), tested=version)


@allow(Can.MANAGE_SCORECARDS)
def validate_draft(request: HttpRequest, pk: int) -> HttpResponse:
    draft = get_object_or_404(Proposal.objects.visible_to(actor_of(request)), pk=pk)
    return _ask(request, "", lambda plan: services.validation(draft, plan), tested=draft)


@allow(Can.MANAGE_SCORECARDS)
def derive(request: HttpRequest, recipe: str) -> HttpResponse:
    if recipe not in RECIPES:
        raise Http404
    chosen = RECIPES[recipe]
    return _ask(request, recipe, lambda plan: services.derivation(recipe, plan), chosen=chosen)


def _ask(
    request: HttpRequest, recipe: str, study_of: Callable[[Plan], Study], **context: Any
) -> HttpResponse:
    actor = actor_of(request)
    form = PlanForm(request.POST if request.method == "POST" else None, recipe)
    if study := attempt(form, lambda: services.start(actor=actor, study=study_of(form.plan()))):
        return redirect(study)
    return render(request, "studies/ask.html", {"form": form, **context})


@allow(Can.MANAGE_SCORECARDS)
@require_POST
def repeat(request: HttpRequest, pk: int) -> HttpResponse:
    again = services.repetition(_study(request, pk))
    return redirect(services.start(actor=actor_of(request), study=again))


@allow(Can.VIEW_STUDIES)
def study_page(request: HttpRequest, pk: int) -> HttpResponse:
    study, numbers = _study(request, pk), count(1)
    if ended := ended_meanwhile(request, study):
        return ended
    context = {
        "study": study,
        "findings": study.findings,
        "sections": [
            (section, [(next(numbers), table) for table in section.tables])
            for section in (study.findings.sections if study.findings else ())
        ],
        "what_c_is": document.WHAT_C_IS,
        "provenance": provenance.rows(study),
        "agency": Agency.objects.get(),
    }
    return render(request, "studies/study.html", context)


@allow(Can.VIEW_STUDIES)
def chart(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    table = dict(enumerate(_findings(_study(request, pk)).tables, 1)).get(number)
    if table is None or table.chart is None:
        raise Http404
    return svg_response(table.chart)


@allow(Can.VIEW_STUDIES)
def download(request: HttpRequest, pk: int) -> HttpResponse:
    study = _study(request, pk)
    report = document.report_of(study, _findings(study))
    return pdf.download(pdf.render_report(report), f"study-{study.pk}.pdf")
