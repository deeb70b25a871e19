from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from core.permissions import Can, allow
from correspondence import pdf
from governance.statement.rules import in_force
from governance.statement.wording import statement


@allow(Can.USE_FOREWARN)
def page(request: HttpRequest) -> HttpResponse:
    report = statement(in_force())
    blocks = [(type(block).__name__, block) for block in report.blocks]
    context = {"report": report, "blocks": blocks}
    return render(request, "governance/statement/statement.html", context)


@allow(Can.USE_FOREWARN)
def download(_: HttpRequest) -> HttpResponse:
    return pdf.download(pdf.render_report(statement(in_force())), "automated-scoring.pdf")
