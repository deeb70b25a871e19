"""A report's table as a file, for the page, the API and the command."""

from collections.abc import Mapping
from typing import NamedTuple

from audit.models import Verb
from audit.reads import record_read
from core.errors import Refused
from core.forms import check_filters
from core.permissions import Actor, require
from core.spreadsheets import Rows
from core.validators import not_one_of
from reports.dashboards import REPORTS
from reports.forms import FilterForm


class TableFile(NamedTuple):
    name: str
    rows: Rows


def export_table(
    actor: Actor, report: str, table: str, filters: Mapping[str, str], file_type: str
) -> TableFile:
    if report not in REPORTS:
        raise Refused(not_one_of(report, REPORTS))
    kind = REPORTS[report]
    require(actor, kind.permission)
    if table not in kind.tables:
        raise Refused(not_one_of(table, kind.tables))
    check_filters(form := FilterForm(filters, kind.filters), filters)
    shown = kind(form.scope(actor))
    found, query = shown.table(table), shown.scope.query
    detail = {"report": report, "table": table, "format": file_type, **query}
    record_read(actor, Verb.FILE_EXPORTED, shown.about, detail=detail)
    rows = [[str(column) for column in found.columns], *found.plain_rows]
    return TableFile("-".join([report, table, *query.values()]), rows)
