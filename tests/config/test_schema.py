import json
import re
from urllib.parse import urlsplit

import pytest
from django.core.management import call_command
from django.urls import resolve
from jsonschema import Draft4Validator, FormatChecker

from core.spreadsheets import CONTENT_TYPES
from tests.accounts.table import ROLES
from tests.config.support import routes, send
from tests.helpers import complaint, episode, practitioner, then_undone


def test_the_schema_is_valid_with_no_warnings_and_has_every_route(agency, tmp_path):
    file = tmp_path / "schema.json"
    call_command(
        "spectacular", "--validate", "--fail-on-warn", "--format=openapi-json", f"--file={file}"
    )
    described = {re.sub(r"{.*?}", "*", path) for path in json.loads(file.read_text())["paths"]}
    served = {re.sub(r"<.*?>", "*", f"/{route}") for route in routes() if route.startswith("api/")}
    assert described == served - {"/api/v1/schema/", "/api/v1/docs/"}


def as_json_schema(node):
    """OpenAPI 3.0 says `nullable` where JSON Schema has a type."""
    if isinstance(node, list):
        return [as_json_schema(each) for each in node]
    if not isinstance(node, dict):
        return node
    plain = {key: as_json_schema(value) for key, value in node.items()}
    return {"anyOf": [{"type": "null"}, plain]} if node.get("nullable") is True else plain


STARTS = {
    "application/pdf": b"%PDF-",
    "application/zip": b"PK",
    "application/octet-stream": (b"Clear", "\ufeffRefused because".encode()),
    CONTENT_TYPES["xlsx"]: b"PK",
    CONTENT_TYPES["csv"]: b"registration_number,",
}


def misfits(response, described, components):
    if described is None:
        return [f"{response.status_code} is not described"]
    if not (content := described.get("content")):
        return ["it has a body"] if response.content else []
    if (kind := response["Content-Type"]) not in content:
        return [f"{kind} is not described"]
    shape = content[kind]["schema"]
    if kind != "application/json":
        whole = response.getvalue().startswith(STARTS[kind])
        return [] if whole and shape["format"] == "binary" else ["it is not the file"]
    formats = FormatChecker(["date", "email"])
    validator = Draft4Validator(shape | {"components": components}, format_checker=formats)
    if response.json().get("results") == []:
        return ["it is empty, so it shows nothing"]
    return [f"{e.json_path}: {e.message[:100]}" for e in validator.iter_errors(response.json())]


@pytest.mark.parametrize("sparse", [False, True], ids=["full", "sparse"])
def test_every_answer_fits_the_schema(api, api_requests, sparse):
    client = api(*ROLES)
    blank = dict.fromkeys(["name", "birth_date", "location"], "") if sparse else {}
    requests = api_requests(client.user, **blank)
    if sparse:
        bare = practitioner(sex="", **blank)
        complaint(bare, None, issues=())
        episode(age=None, diagnoses=None)
    schema = as_json_schema(client.get("/api/v1/schema/?format=json").json())
    operations = {
        (method.upper(), re.sub(r"{.*?}", "*", path)): operation
        for path, methods in schema["paths"].items()
        for method, operation in methods.items()
    }
    wrong, asked = [], set()
    for method, path, body in requests:
        route = resolve(f"/api/v1/{urlsplit(path).path}").route
        asked.add(key := (method, re.sub(r"<.*?>", "*", f"/{route}")))
        with then_undone():
            response = send(client, method, path, body)
        described = operations[key]["responses"].get(str(response.status_code))
        assert response.status_code < 300, (method, path, response.text)
        wrong += [f"{key}: {each}" for each in misfits(response, described, schema["components"])]
    assert wrong == []
    # Calibrating takes 100 records, and an upload is no JSON, so their own tests ask for them.
    apart = {("POST", "/api/v1/scorecards/*/calibrate/"), ("POST", "/api/v1/imports/")}
    assert set(operations) - asked == apart
