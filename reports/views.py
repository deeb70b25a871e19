"""A report's page, pictures and files. Each report states its own permission."""

from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render

from accounts.models import Agency
from core.charts import svg_response
from core.forms import as_bad_request, filters_of
from core.permissions import Can, actor_of, allow, require
from core.spreadsheets import attachment, spreadsheet
from reports.dashboards import REPORTS
from reports.dashboards.board import Board
from reports.files import export_table
from reports.forms import FilterForm
from reports.report import Report, Table
from reports.scope import Scope


def report_for(request: HttpRequest, slug: str) -> tuple[type[Report], FilterForm]:
    if slug not in REPORTS:
        raise Http404
    kind = REPORTS[slug]
    require(actor_of(request), kind.permission)
    return kind, FilterForm(request.GET, kind.filters)


@allow(Can.USE_FOREWARN)
def page(request: HttpRequest, report: str) -> HttpResponse:
    kind, form = report_for(request, report)
    actor, context = actor_of(request), dict[str, Any](form=form)
    shared = {}
    if form.is_valid():
        scope = form.scope(actor)
        shown, shared = kind(scope), scope.query
        context |= {
            "form": _filled(kind, scope),
            "scope": scope,
            "query": urlencode(scope.query),
            "figures": shown.figures(),
            "verdicts": shown.verdicts(),
            "tables": shown.every_table(),
        }
    context |= {
        "report": {"slug": kind.slug, "title": kind.title, "purpose": kind.purpose},
        "tabs": [_tab(each, shared) for each in REPORTS.values() if actor.can(each.permission)],
    }
    if kind is Board:
        return render(request, "reports/board.html", context | {"agency": Agency.objects.get()})
    return render(request, "reports/dashboard.html", context)


def _filled(kind: type[Report], scope: Scope) -> FilterForm:
    """With the months that were taken for granted, and the period's wards to choose from."""
    form = FilterForm(scope.query, kind.filters)
    if "ward" in form.fields:
        wards = replace(scope, ward="").episodes().values_list("ward", flat=True).distinct()
        names = sorted({"", scope.ward, *wards})
        form.fields["ward"].widget.choices = [(name, name or "All wards") for name in names]
    return form


def _tab(kind: type[Report], query: dict[str, str]) -> dict[str, str]:
    kept = {name: query[name] for name in ["start", "end", *kind.filters] if name in query}
    return {"slug": kind.slug, "title": kind.title, "query": urlencode(kept)}


@allow(Can.USE_FOREWARN)
def chart(request: HttpRequest, report: str, table: str) -> HttpResponse:
    found = _one_table(request, report, table)
    if found.chart is None:
        raise Http404
    return svg_response(found.chart)


@allow(Can.USE_FOREWARN)
def download(
    request: HttpRequest, report: str, table: str, file_type: str, *, for_program: bool = False
) -> StreamingHttpResponse:
    if table not in report_for(request, report)[0].tables:
        raise Http404
    with as_bad_request():
        found = export_table(actor_of(request), report, table, filters_of(request), file_type)
    content = spreadsheet(found.rows, file_type, table, for_program=for_program)
    return attachment(found.name, file_type, content)


def _one_table(request: HttpRequest, report: str, table: str) -> Table:
    kind, form = report_for(request, report)
    if table not in kind.tables:
        raise Http404
    if not form.is_valid():
        raise BadRequest(" ".join(str(each) for errors in form.errors.values() for each in errors))
    return kind(form.scope(actor_of(request))).table(table)
