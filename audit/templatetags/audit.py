from typing import Any

from django import template

register = template.Library()


@register.filter
def spelt_out(value: Any) -> str:
    """A value from an event's detail, in words."""
    match value:
        case {"from": old, "to": new}:
            return f"{spelt_out(old)} → {spelt_out(new)}"
        case dict():
            return ", ".join(f"{words(name)} {spelt_out(part)}" for name, part in value.items())
        case None | "" | []:
            return "none"
        case list():
            return "; ".join(map(spelt_out, value))
        case bool():
            return "yes" if value else "no"
        case _:
            return str(value)


@register.filter
def words(name: str) -> str:
    return name.replace("_", " ")
