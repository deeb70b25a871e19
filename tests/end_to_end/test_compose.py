"""The Compose file's own commands and variables, run as plain processes with no Docker."""

import os
import re
import secrets
import shlex
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import yaml
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from tests.end_to_end.installation import PATIENCE, Installation, wait_for
from tests.end_to_end.services import free_port, own_postgres, own_redis
from tests.helpers import days_ago

COMPOSE = (settings.BASE_DIR / "deploy" / "compose.yaml").read_text()
VARIABLE = re.compile(r"\$\{(\w+):([?-])([^}]*)\}")
# As the proxy would send it.
PROXIED = [("Host", "forewarn.example.org"), ("X-Forwarded-Proto", "https")]


def services(variables, addresses=()):
    """With the variables filled in as Compose does, and each address replaced by one here."""

    def fill(blank):
        name, kind, default = blank.groups()
        return variables[name] if kind == "?" else variables.get(name, default)

    text = VARIABLE.sub(fill, COMPOSE)
    for theirs, ours in addresses:
        assert theirs in text
        text = text.replace(theirs, ours)
    return yaml.safe_load(text)["services"]


def test_no_password_has_a_default_and_only_loopback_is_published():
    given = {name: f"<{name}>" for name, kind, _ in VARIABLE.findall(COMPOSE) if kind == "?"}
    found = services(given)
    environment = found["web"]["environment"]
    assert found["postgres"]["environment"]["POSTGRES_PASSWORD"] == "<POSTGRES_PASSWORD>"
    assert urlsplit(environment["DATABASE_URL"]).password == "<POSTGRES_PASSWORD>"
    assert found["redis"]["command"][-2:] == ["--requirepass", "<REDIS_PASSWORD>"]
    assert urlsplit(environment["REDIS_URL"]).password == "<REDIS_PASSWORD>"
    assert all(kind == "?" for name, kind, _ in VARIABLE.findall(COMPOSE) if "PASSWORD" in name)
    published = [port for service in found.values() for port in service.get("ports", [])]
    assert published == ["127.0.0.1:8000:8000"]


def test_every_queue_has_a_worker():
    queues = {getattr(settings, name) for name in dir(settings) if name.endswith("_QUEUE")}
    assert set(re.findall(r"--queues=(\S+)", COMPOSE)) == queues


@pytest.mark.own_database
def test_the_services_take_a_complaint_to_its_queue_and_stop_cleanly(tmp_path):
    variables = {
        "POSTGRES_PASSWORD": secrets.token_hex(),
        "REDIS_PASSWORD": secrets.token_hex(),
        "FOREWARN_URL": "https://forewarn.example.org",
        "FOREWARN_TIME_ZONE": "Australia/Melbourne",
        "WEB_WORKERS": "1",
    }
    with ExitStack() as stack:
        declared, web = services(variables), f"127.0.0.1:{free_port()}"
        database = declared["postgres"]["environment"]
        login = (database[f"POSTGRES_{name}"] for name in ["USER", "PASSWORD", "DB"])
        postgres = stack.enter_context(own_postgres(*login))
        redis = urlsplit(
            stack.enter_context(own_redis(tmp_path, *declared["redis"]["command"][1:]))
        )
        addresses = {
            "postgres:5432": f"127.0.0.1:{postgres}",
            "redis:6379": f"127.0.0.1:{redis.port}",
            "127.0.0.1:8000": web,
            "0.0.0.0:8000": web,
        }
        ours = {
            name: service
            for name, service in services(variables, addresses.items()).items()
            if service["image"] == "forewarn"
        }
        environment = {name: value or "" for name, value in ours["init"]["environment"].items()}
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        site = Installation(tmp_path, **environment, PATH=path, no_proxy="127.0.0.1")
        del site.environment["DJANGO_SETTINGS_MODULE"]  # pytest's own
        assert all(each["environment"] == ours["init"]["environment"] for each in ours.values())
        site.run(program=shlex.split(ours.pop("init")["command"]))
        log, running = stack.enter_context((tmp_path / "log").open("w")), {}
        for name, service in ours.items():
            command = shlex.split(service["command"])
            process = subprocess.Popen(command, cwd=tmp_path, env=site.environment, stderr=log)
            running[name] = stack.enter_context(process)
            stack.callback(process.terminate)

        site.add_user("robot", "officer", "supervisor", "auditor", "administrator")
        site.url, site.token = f"http://{web}", site.run("token", "robot").stdout.strip()
        check = ours["web"]["healthcheck"]["test"][1:]
        wait_for(lambda: site.attempt(program=check).returncode == 0, "the health check")
        site.http.addheaders = PROXIED
        site.add_doctor("D1")
        respondents = [{"registration_number": "D1", "issues": ["treatment"]}]
        case = site.api("complaints/", {"received": str(days_ago(0)), "respondents": respondents})
        assert wait_for(lambda: site.api("flags/?subject=D1"), "the flag")[0]["tier"] == "letter"

        register = SimpleUploadedFile("a.csv", b"registration_number,profession\nD2,doctor\n")
        form = encode_multipart(BOUNDARY, {"kind": "practitioners", "file": register, "confirm": 1})
        headers = {"Content-Type": MULTIPART_CONTENT, "Authorization": f"Bearer {site.token}"}
        site.fetch("/api/v1/imports/", form, headers)
        wait_for(lambda: len(site.api("practitioners/")) == 2, "the import")

        # While nobody reads the trail, only the scheduler's sweep moves a view into it.
        site.api(f"complaints/{case['reference']}/")
        wait_for(lambda: not any((site.home / "reads").iterdir()), "the sweep")
        assert site.api("audit/?verb=complaint.viewed")
        site.run("verify")

        for process in running.values():
            process.terminate()
        ended = {name: process.wait(PATIENCE) for name, process in running.items()}
        assert ended == dict.fromkeys(["web", "scores", "jobs", "studies", "scheduler"], 0), (
            site.log
        )
    assert "Traceback" not in site.log
