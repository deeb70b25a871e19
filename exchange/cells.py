from datetime import date
from typing import Any

from django.db import models


def stored(field: "models.Field[Any, Any]", value: Any) -> Any:
    """A value as the database holds it, with dates as ISO text."""
    return value.isoformat() if isinstance(value, date) else field.get_prep_value(value)
