"""A signed-in HTTP client that keeps its connection open, as a browser does."""

import json
import re
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from urllib.parse import urlencode, urlsplit

from benchmarks.agency import PASSWORD


class Client:
    def __init__(self, address, user="", token="", cookies=None):
        self.connection = HTTPConnection(urlsplit(address).netloc)
        self.token, self.cookies = token, cookies or SimpleCookie()
        if not cookies:
            self.get("/sign-in/")
            self.submit("/sign-in/", {"login": user, "password": PASSWORD})

    def get(self, path, headers=None):
        return self._request("GET", path, extra=headers)

    def post(self, path, data):
        return self._request("POST", path, json.dumps(data), "application/json")

    def patch(self, path, data):
        return self._request("PATCH", path, json.dumps(data), "application/json")

    def submit(self, path, fields):
        body = urlencode({"csrfmiddlewaretoken": self.cookies["csrftoken"].value, **fields})
        return self._request("POST", path, body, "application/x-www-form-urlencoded")

    def link(self, path, prefix):
        """The first link to a record on a page."""
        return re.search(rf'href="({prefix}\d+/)"', self.get(path))[1]

    def _request(self, method, path, body=None, content_type="text/plain", extra=None):
        headers = {**(extra or {}), "Content-Type": content_type}
        if path.startswith("/api/"):
            headers["Authorization"] = f"Bearer {self.token}"
        else:
            headers["Cookie"] = "; ".join(f"{name}={c.value}" for name, c in self.cookies.items())
        try:
            self.connection.request(method, path, body and body.encode(), headers)
            response = self.connection.getresponse()
        except ConnectionError:  # the server closes a connection that has been idle
            self.connection.close()
            self.connection.request(method, path, body and body.encode(), headers)
            response = self.connection.getresponse()
        text = response.read().decode()
        if response.status >= (300 if method == "GET" else 400):
            raise RuntimeError(f"{method} {path} gave {response.status}: {text[:500]}")
        for cookie in response.headers.get_all("Set-Cookie", []):
            self.cookies.load(cookie)
        self.location = response.headers.get("Location")
        return text
