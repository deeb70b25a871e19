from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from core.charts import svg_response
from core.paging import page_of
from core.permissions import Can, actor_of, allow
from interventions.insight.course import chart_of
from interventions.insight.crossing import CrossingFilter
from practitioners.models import Practitioner


@allow(Can.VIEW_REGISTER)
def course_chart(request: HttpRequest, pk: int) -> HttpResponse:
    actor = actor_of(request)
    chart = chart_of(actor, get_object_or_404(Practitioner.objects.visible_to(actor), pk=pk))
    if chart is None:
        raise Http404
    return svg_response(chart)


@allow(Can.VIEW_FLAGS)
def may_cross(request: HttpRequest) -> HttpResponse:
    form = CrossingFilter(actor_of(request), request.GET)
    page = page_of(form.rows(), request) if form.is_valid() else None
    return render(request, "interventions/insight/may_cross.html", {"form": form, "page": page})
