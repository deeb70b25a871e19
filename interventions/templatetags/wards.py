from django import template

from episodes.forms import VALUE_FORMS, EpisodeForm
from episodes.models import Episode
from interventions.wards.selectors import Stay
from scoring.selectors import ScoreSheet

register = template.Library()


@register.simple_tag
def stay_of(episode: Episode, sheet: ScoreSheet) -> Stay:
    return Stay(episode, sheet)


@register.simple_tag
def value_form(episode: Episode, field: str) -> EpisodeForm:
    """Several share a page, so each has ids of its own."""
    return VALUE_FORMS[field](instance=episode, auto_id=f"{field}-%s")
