"""Panels that explain a practitioner's score. Each takes the practitioner and the page's sheet."""

from typing import Any

from django import template

from interventions.insight import course, issues, peers, traits
from practitioners.models import Practitioner
from scoring.selectors import ScoreSheet

register = template.Library()

Panel = dict[str, Any]


@register.inclusion_tag("interventions/insight/_course.html", takes_context=True)
def score_course(context: template.Context, practitioner: Practitioner, sheet: ScoreSheet) -> Panel:
    return {"practitioner": practitioner, "course": course.course_of(context["user"], sheet)}


@register.inclusion_tag("interventions/insight/_issues.html")
def issue_history(practitioner: Practitioner, sheet: ScoreSheet) -> Panel:
    return {"issues": issues.issues_of(sheet)}


@register.inclusion_tag("interventions/insight/_peers.html", takes_context=True)
def peer_standing(
    context: template.Context, practitioner: Practitioner, sheet: ScoreSheet
) -> Panel:
    return {"peers": peers.peers_of(context["user"], practitioner, sheet)}


@register.inclusion_tag("interventions/insight/_rests_on.html")
def tier_rests_on(practitioner: Practitioner, sheet: ScoreSheet) -> Panel:
    return {"rests_on": traits.rests_on(sheet)}
