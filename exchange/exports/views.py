from django.http import Http404, HttpRequest, StreamingHttpResponse
from django.utils import timezone

from core.forms import as_bad_request, filters_of
from core.permissions import Can, actor_of, allow
from core.spreadsheets import attachment, spreadsheet
from exchange.exports import EXPORTS
from exchange.exports.services import export


@allow(Can.USE_FOREWARN)
def download(
    request: HttpRequest, listing: str, file_type: str, *, for_program: bool = False
) -> StreamingHttpResponse:
    """Each list states its own permissions."""
    if listing not in EXPORTS:
        raise Http404
    actor, filters = actor_of(request), filters_of(request)
    with as_bad_request():
        rows = export(actor=actor, kind=listing, filters=filters, file_type=file_type)
    content = spreadsheet(rows, file_type, EXPORTS[listing].title, for_program=for_program)
    return attachment(f"{listing}-{timezone.localdate()}", file_type, content)
