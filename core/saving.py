"""How a service saves one row."""

from collections.abc import Mapping
from typing import Any

from django.db import IntegrityError, models, transaction

from core.errors import Conflict
from core.validators import quoted


def save(row: models.Model, values: Mapping[str, Any], *, key: str | None = None) -> dict[str, Any]:
    """Validate and save `values` on a row, and return what changed, for the audit trail.

    `key` names the field that identifies the row: it never changes, and a repeat is a conflict.
    """
    adding, before = row._state.adding, _values(row)
    for name, value in values.items():
        setattr(row, name, value)
    row.full_clean(validate_unique=False, validate_constraints=False)
    after = _values(row)
    changes = {
        name: new if adding else {"from": before[name], "to": new}
        for name, new in after.items()
        if new != before[name]
    }
    if key in changes and not adding:
        raise Conflict(f"The {key} of a stored record cannot be changed.")
    if adding or changes:
        try:
            with transaction.atomic():
                # Naming the fields lets receivers skip what has not changed.
                row.save(update_fields=None if adding else list(changes))
        except IntegrityError:
            # Asking first would not settle two requests that arrive together.
            if key and type(row)._default_manager.filter(**{key: after[key]}).exists():
                what = f"{row._meta.verbose_name} {quoted(after[key])}"
                raise Conflict(f"There is already a record of {what}.") from None
            raise
    return changes


def _values(row: models.Model) -> dict[str, Any]:
    return {
        field.name: field.value_from_object(row)
        for field in row._meta.concrete_fields
        if not field.primary_key and not field.is_relation
    }
