"""Hands one email to the mail server, and says truly what became of it."""

import smtplib
from collections.abc import Sequence
from contextlib import suppress

from django.conf import settings
from django.core.mail import EmailMessage
from django.core.mail.backends.smtp import EmailBackend

NO_SERVER = "No mail server is set up."
REFUSALS = (
    smtplib.SMTPResponseException,
    smtplib.SMTPRecipientsRefused,
    smtplib.SMTPNotSupportedError,
    ValueError,  # an address or header that Django will not send
)


class NotSent(Exception):
    """The server certainly does not have the message."""


class Uncertain(Exception):
    """The server may have the message, so sending it again may deliver it twice."""


def available() -> bool:
    return settings.MAIL_SERVER is not None


def obstacle(address: str) -> str | None:
    """Why nothing can be emailed there."""
    if not available():
        return NO_SERVER
    return None if address else "The recipient has no email address."


def send(to: str, subject: str, body: str, files: Sequence[tuple[str, bytes, str]] = ()) -> None:
    if (server := settings.MAIL_SERVER) is None:
        raise NotSent(NO_SERVER)
    backend = EmailBackend(
        host=server.host,
        port=server.port,
        username=server.username,
        password=server.password,
        use_tls=server.scheme == "smtp+tls",
        use_ssl=server.scheme == "smtp+ssl",
        timeout=server.timeout,
    )
    message = EmailMessage(subject, body, server.sender, [to], attachments=list(files))
    try:
        _hand_over(backend, message)
    finally:
        with suppress(OSError):  # a bad goodbye does not undo a delivery
            backend.close()


def _hand_over(backend: EmailBackend, message: EmailMessage) -> None:
    try:
        backend.open()
    except (OSError, ValueError) as error:
        raise NotSent(f"Could not connect to the mail server: {_cause(error)}") from error
    try:
        if not backend.send_messages([message]):
            raise NotSent("There is no address to send it to.")
    except REFUSALS as error:
        raise NotSent(f"The message was refused: {_cause(error)}") from error
    except OSError as error:
        raise Uncertain(f"The mail server stopped answering: {_cause(error)}") from error


def _cause(error: Exception) -> str:
    match error:
        case smtplib.SMTPRecipientsRefused():
            code, answer = next(iter(error.recipients.values()))
        case smtplib.SMTPResponseException(smtp_error=bytes(answer)):
            code = error.smtp_code
        case _:
            return str(getattr(error, "strerror", None) or error)
    return " ".join(f"{code} {answer.decode(errors='replace')}".replace("\0", "").split())
