"""A report's page, pictures and files. Each report states its own permission."""

from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.text import get_valid_filename

from accounts.models import Agency
from audit.models import Verb
from audit.reads import record_read
from core.charts import svg_response
from core.permissions import Can, actor_of, allow, require
from core.spreadsheets import write_csv
from reports.dashboards import REPORTS
from reports.dashboards.board import Board
from reports.forms import FilterForm
from reports.report import Report, Table
from reports.scope import Scope

BYTE_ORDER_MARK = "\ufeff"  # without it, Excel does not read UTF-8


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
    _, found = _one_table(request, report, table)
    if found.chart is None:
        raise Http404
    return svg_response(found.chart)


@allow(Can.USE_FOREWARN)
def download(request: HttpRequest, report: str, table: str) -> HttpResponse:
    shown, found = _one_table(request, report, table)
    query = shown.scope.query
    detail = {"report": report, "table": table, **query}
    record_read(actor_of(request), Verb.FILE_EXPORTED, shown.about, detail=detail)
    name = f"{'-'.join([report, table, *query.values()])}.csv"
    response = HttpResponse(BYTE_ORDER_MARK, "text/csv; charset=utf-8")
    response["Content-Disposition"] = (
        content_disposition_header(True, get_valid_filename(name)) or ""
    )
    write_csv([map(str, found.columns), *found.plain_rows], response.write)
    return response


def _one_table(request: HttpRequest, report: str, table: str) -> tuple[Report, Table]:
    kind, form = report_for(request, report)
    if table not in kind.tables:
        raise Http404
    if not form.is_valid():
        raise BadRequest(" ".join(str(each) for errors in form.errors.values() for each in errors))
    shown = kind(form.scope(actor_of(request)))
    return shown, shown.table(table)
