from django import template

from core.permissions import Actor
from correspondence.models import Notice

register = template.Library()


@register.simple_tag
def unread_notices(actor: Actor) -> str:
    return Notice.objects.unread_count(actor)
