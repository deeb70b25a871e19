class Refused(Exception):
    """The request was understood and not carried out. The message tells the person why."""


class Conflict(Refused):
    """The request clashes with what is already stored."""
