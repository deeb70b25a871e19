"""An administrator validates a card and derives another, in Chromium and with a real worker."""

import io
import signal
from contextlib import closing

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.end_to_end.installation import Installation
from tests.end_to_end.visitor import Visitor

PATIENCE_MS = 120_000


@pytest.fixture
def hospital(tmp_path):
    with closing(Installation(tmp_path)) as hospital:
        hospital.run("init")
        hospital.run("simulate", ".", "--practitioners=10", "--episodes=900", "--seed=1")
        hospital.run("ingest", "episodes", "episodes.csv")
        hospital.add_user("ada", "administrator")
        hospital.start()
        yield hospital


@pytest.mark.own_database
def test_studies_run_in_the_background_and_outlive_their_worker(chromium, hospital):
    with closing(chromium.new_context()) as context:
        visitor = Visitor(context.new_page(), hospital.url)
        visitor.start_as("ada")
        visitor.main.get_by_role("link", name="PCA", exact=True).click()
        visitor.click("link", "Validate")
        with hospital.workers_held():
            visitor.click("button", "Start the study")
            visitor.reads("Waiting for a worker")
            visitor.check()
        expect(visitor.find("heading", "Verdict")).to_be_visible(timeout=PATIENCE_MS)
        visitor.check()
        assert visitor.main.get_by_role("img").evaluate_all("all => all.map(i => i.naturalWidth)")[
            0
        ]
        verdict = visitor.panel("Verdict").locator("p").first.inner_text()
        _, pdf = visitor.download(visitor.find("link", "PDF"))
        assert verdict in " ".join(PdfReader(io.BytesIO(pdf)).pages[0].extract_text().split())
        visitor.click("link", "The card")
        visitor.sees("columnheader", "Found here")
        visitor.check()

        visitor.menu("Studies").click()
        visitor.click("link", "New study")
        visitor.click("link", "PCA, refitted")
        visitor.field("Bootstrap samples").fill("200")
        with hospital.workers_held():
            visitor.click("button", "Start the study")
            visitor.reads("Waiting for a worker")
            for message in (hospital.home / "queue").glob("*.msg"):
                message.unlink()
        hospital.signal_workers(signal.SIGKILL)
        expect(visitor.find("link", "Open the draft")).to_be_visible(timeout=PATIENCE_MS)
        visitor.check()
        visitor.click("link", "Open the draft")
        visitor.reads("by study 2, which derived this card")
        visitor.check()
        assert visitor.faults == []
    hospital.run("verify")
    assert "Traceback" not in hospital.log
