import json
import re

import pytest
from django.core.management import call_command
from jsonschema import Draft4Validator, FormatChecker

from tests.config.support import routes
from tests.helpers import complaint, episode, practitioner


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


@pytest.mark.parametrize("sparse", [False, True], ids=["full", "sparse"])
def test_every_answer_fits_the_schema(api, sparse):
    blank = {"name": "", "sex": "", "birth_date": "", "location": ""} if sparse else {}
    complaint(practitioner(registration_number="D1", **blank), None, reference="C1")
    episode(episode_id="E1", **({"age": None, "diagnoses": None} if sparse else {}))
    episode()
    client = api("auditor")
    schema = as_json_schema(client.get("/api/v1/schema/?format=json").json())
    flag = client.get("/api/v1/flags/").json()["results"][0]["id"]
    keys = {"registration_number": "D1", "reference": "C1", "episode_id": "E1", "card": "prone"}
    wrong = []
    for path, operations in schema["paths"].items():
        if "get" in operations:
            shape = operations["get"]["responses"]["200"]["content"]["application/json"]["schema"]
            shape["components"] = schema["components"]
            validator = Draft4Validator(shape, format_checker=FormatChecker(["date", "email"]))
            errors = validator.iter_errors(client.get(path.format(id=flag, **keys)).json())
            wrong += [f"{path} {error.json_path}: {error.message[:100]}" for error in errors]
    assert wrong == []
