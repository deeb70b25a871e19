from html.parser import HTMLParser

from scoring.models import Version


class _Form(HTMLParser):
    def __init__(self, action):
        super().__init__()
        self.action, self.inside, self.open, self.values = action, False, None, {}

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "form":
            self.inside = attrs.get("action") == self.action
        elif self.inside and tag in {"input", "select", "textarea"}:
            self.open = tag, attrs["name"]
            self.values[attrs["name"]] = attrs.get("value", "")
        elif self.inside and tag == "option" and "selected" in attrs:
            self.values[self.open[1]] = attrs["value"]

    def handle_data(self, data):
        if self.open and self.open[0] == "textarea":
            self.values[self.open[1]] += data.strip()

    def handle_endtag(self, tag):
        if tag == "textarea":
            self.open = None


def form_on(page, action=None):
    """What a browser would send from a form that nobody has touched."""
    form = _Form(action)
    form.feed(page.text)
    return form.values


def pca(**changes):
    card = Version.objects.active().get(scorecard__slug="pca").card
    return type(card).model_validate(card.model_dump() | changes)
