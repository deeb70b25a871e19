from django.urls.converters import StringConverter


class SpreadsheetConverter(StringConverter):
    regex = "csv|xlsx"


class KeyConverter(StringConverter):
    """An agency's own identifier, which may hold slashes, as in `2026/0412`."""

    regex = r"[^\x00-\x1f]+"
