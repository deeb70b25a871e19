"""Bulk acceptance, and each dashboard beside a queue page."""

import json
import re
import time
from html import unescape
from statistics import median

from benchmarks.pages import TRIALS, WARM_UP, timed_visit

REPORTS = [
    "volumes",
    "timeliness",
    "queue-flow",
    "overrides",
    "concentration",
    "flag-rates",
    "wards",
    "board",
]
QUEUE = "/queues/cme/"


def await_censuses(agency):
    """The scheduler takes both within a minute of starting."""
    database = agency.connect()
    for table in ["scoring_census", "reports_census"]:
        while not database.execute(f"SELECT 1 FROM {table}").fetchall():
            time.sleep(0.5)
    database.close()


def accept_letters(client, most):
    """With each letter approved. Gives how many, and what it took in seconds or milliseconds."""
    page = client.get("/queues/letter/accept/")
    flags = re.findall(r'name="flags" value="([\d:]+)"', page)[:most]
    seen = [dict(zip(["id", "revision"], each.split(":"), strict=True)) for each in flags]
    body = {"flags": seen, "reason": "Policy.", "approve": True, "confirm_told": True}
    start = time.perf_counter()
    batch = json.loads(client.post("/api/v1/batches/", body))
    answered, meanwhile = time.perf_counter() - start, []
    while not batch["finished_at"]:
        meanwhile.append(timed_visit(client, [QUEUE]))
        time.sleep(0.25)
        batch = json.loads(client.get(f"/api/v1/batches/{batch['id']}/"))
    return {
        "Letters accepted and approved": batch["approved"],
        "Answer to the request, ms": round(1000 * answered),
        "Until the worker is done, s": round(time.perf_counter() - start, 1),
        "A queue page meanwhile, ms": round(median(meanwhile or [0]), 1),
    }


def measure_reports(client):
    """Median milliseconds of the queue, of each page for one year and five, and of its charts."""
    results = {}
    for name in REPORTS:
        page = f"/reports/{name}/"
        paths = [QUEUE, page, f"{page}?start={_month(-59)}"]
        trials = [[timed_visit(client, [path]) for path in paths] for _ in range(WARM_UP + TRIALS)]
        # A picture is kept once it is drawn, so each trial asks for another period.
        drawn = [_charts(client, f"{page}?start={_month(-back)}") for back in range(9, 14)]
        results[name] = [*map(median, zip(*trials[WARM_UP:], strict=True)), median(drawn)]
    return results


def _charts(client, page):
    sources = re.findall(r'<img src="(/reports/[^"]+)"', client.get(page))
    return timed_visit(client, [unescape(source) for source in sources])


def _month(later_by):
    now = time.gmtime()
    year, month = divmod(now.tm_year * 12 + now.tm_mon - 1 + later_by, 12)
    return f"{year}-{month + 1:02}"
