"""What the tests of casework share."""

from contextlib import contextmanager
from html.parser import HTMLParser

from complaints.models import Draft
from correspondence.models import Notice
from tests.config.support import nothing_written, send, text_of


class Form(HTMLParser):
    """A page's form, holding what a browser would send from it."""

    def __init__(self, client, address, response):
        super().__init__()
        self.client, self.address, self.response = client, address, response
        self.values, self._open, self.text = {}, None, text_of(response)
        self.feed(response.text.partition("<main")[2])

    @classmethod
    def at(cls, client, address):
        response = client.get(address)
        assert response.status_code == 200, address
        return cls(client, address.partition("?")[0], response)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        name, value, kind = (attributes.get(each) for each in ["name", "value", "type"])
        if tag in {"select", "textarea"}:
            self._open = tag, name
        elif tag == "option" and "selected" in attributes:
            self.values[self._open[1]] = value
        elif tag != "input" or kind == "file":
            return
        elif name == "duplicates_shown" or "checked" in attributes:
            self.values[name] = [*self.values.get(name, []), value] if value else "on"
        elif kind not in {"checkbox", "radio"}:
            self.values[name] = value or ""

    def handle_data(self, data):
        if self._open and self._open[0] == "textarea":
            name = self._open[1]
            self.values[name] = self.values.get(name, "") + data.removeprefix("\n")

    def handle_endtag(self, tag):
        if tag in {"select", "textarea"}:
            self._open = None

    def fill(self, values):
        self.values |= values
        return self

    def submit(self, **values):
        return Form(
            self.client, self.address, post(self.client, self.address, self.values | values)
        )

    def press(self, name, value=""):
        return self.submit(**{name: value})

    @property
    def has_errors(self):
        return 'role="alert"' in self.response.text


def post(client, address, values):
    """As a browser would, whichever kind of client it is."""
    options = {"format": "multipart"} if hasattr(client, "credentials") else {}
    return client.post(address, values, follow=True, **options)


def step(client, case, name, **values):
    """Sends one of a case's forms, and gives the page that follows."""
    address = f"{case.get_absolute_url()}{name}/"
    page = Form(client, address, post(client, address, values))
    case.refresh_from_db()
    return page


def call(client, case, part="", **body):
    """POSTs to a part of a case in the API, or PATCHes the case itself."""
    method, ending = ("POST", f"{part}/") if part else ("PATCH", "")
    response = send(client, method, f"complaints/{case}/{ending}", body)
    case.refresh_from_db()
    return response


def notices(client):
    return [notice.text for notice in Notice.objects.filter(user=client.user).order_by("pk")]


@contextmanager
def only_drafts_written():
    Draft.objects.all().delete()
    with nothing_written():
        yield
        Draft.objects.all().delete()
