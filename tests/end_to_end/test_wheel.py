"""Forewarn from a wheel, in an environment that cannot see the checkout."""

import re
import subprocess
import sys
import sysconfig
import venv
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from django.apps import apps
from django.conf import settings

from tests.end_to_end.installation import Installation

pytestmark = pytest.mark.own_database


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *arguments, "--no-deps"], check=True)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    pip("wheel", settings.BASE_DIR, "--wheel-dir", folder)
    return next(folder.glob("*.whl"))


def test_the_wheel_has_every_file_of_the_product(wheel):
    root = settings.BASE_DIR
    folders = [root / name for name in ["config", "static", "templates"]]
    folders += [Path(app.path) for app in apps.get_app_configs() if root in Path(app.path).parents]
    files = {
        file.relative_to(root)
        for folder in folders
        if ".venv" not in folder.parts
        for file in folder.rglob("[!.]*")
        if file.is_file() and file.suffix != ".pyc"
    }
    with zipfile.ZipFile(wheel) as packed:
        assert {Path(name) for name in packed.namelist() if ".dist-info/" not in name} == files


def test_installed_it_serves_its_pages_static_files_and_cards(wheel, tmp_path):
    venv.create(prefix := tmp_path / "venv", symlinks=True)
    python = prefix / "bin" / "python"
    pip("--python", python, "install", "--ignore-installed", wheel)
    # The dependencies are borrowed. Python does not follow that folder's own link to the checkout.
    (packages,) = prefix.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    with closing(Installation(tmp_path, PYTHONPATH="")) as site:
        site.program = [prefix / "bin" / "forewarn"]
        where = site.run("-c", "import config; print(config.__file__)", program=[python]).stdout
        assert where.startswith(str(packages))
        site.start()
        site.add_user("ann", "officer", "supervisor")
        site.token = site.run("token", "ann").stdout.strip()
        assert site.add_doctor("D1", name="Eleni Pappas")
        page = site.sign_in("ann")
        assert "Sign out" in page
        assert "Eleni Pappas" in site.fetch("/practitioners/")
        assert "PRONE-Pharm" in site.fetch("/scorecards/")
        linked = re.findall(r'"(/static/[^"]+)"', page)
        assert "/static/forewarn.css" in linked
        assert all(site.fetch(address) for address in linked)
        assert "Traceback" not in site.log
