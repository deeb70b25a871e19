"""A register's import, beside django-import-export, and what staff notice while it runs."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.agency import PASSWORD, USER, timed
from benchmarks.client import Client

DEFAULT_PEER_ROWS = 50_000  # its rate does not hang on the size, and the whole takes minutes
PAUSE = 0.2


def measure(new_agency, files, size):
    """For each way: its rows, and its run on a fresh home."""
    whole = files / "practitioners.csv"
    results = {}
    with TemporaryDirectory() as folder:
        few = min(size, DEFAULT_PEER_ROWS)
        peers = {
            "django-import-export, tuned for bulk": ("tuned", size),
            "django-import-export, as it comes": ("default", few),
        }
        for name, (setup, rows) in peers.items():
            with new_agency() as agency:
                agency.run("init")
                file = _first(whole, rows, folder)
                run = timed(
                    [sys.executable, "-m", "benchmarks.peer_ingest", setup, file], agency.env
                )
                results[name] = rows, _expect(run, f"{rows}\n")
        with new_agency() as agency:
            agency.run("init")
            run = agency.run("ingest", "practitioners", _first(whole, size // 10, folder))
            results["`ingest`, a tenth of the file"] = size // 10, run
    with new_agency() as agency:
        agency.run("init")
        ingest = ["ingest", "practitioners", whole]
        for name, command, expected in [
            ("`ingest --dry-run`", [*ingest, "--dry-run"], f"{size:,} new"),
            ("`ingest`", ingest, f"{size:,} new"),
            ("`ingest`, the same file again", ingest, f"{size:,} unchanged"),
            ("`undo`", ["undo", 1], f"{size:,} new rows removed"),
        ]:
            results[name] = size, _expect(agency.run(*command, keep_lines=None), expected)
    return results


def _first(file, rows, folder):
    """The simulator's rows are a line each."""
    part = Path(folder, "practitioners.csv")
    with file.open("rb") as lines, part.open("wb") as out:
        out.writelines(islice(lines, rows + 1))
    return part


def _expect(run, text):
    if text not in run.output:
        raise RuntimeError(f"Expected {text!r}, and got {run.output!r}.")
    return run


def measure_staff(agency, files):
    """For pages and saves, before and during an import: how many, and median and longest ms."""
    agency.run("init")
    agency.run("adduser", USER, "--role=supervisor", "--password-stdin", stdin=PASSWORD)
    token, numbers = agency.run("token", USER).output.strip(), count()
    with agency.serving() as address, ThreadPoolExecutor() as pool:
        reader, writer = (Client(address, USER, token) for _ in range(2))

        def save():
            entry = {"registration_number": f"BY-HAND-{next(numbers)}", "profession": "doctor"}
            writer.post("/api/v1/practitioners/", entry)  # which raises if it is refused

        requests = {"The register's page": lambda: reader.get("/practitioners/"), "A save": save}

        def beside(work):
            running = pool.submit(work)
            waits = list(pool.map(lambda request: _waits(request, running), requests.values()))
            running.result()
            return dict(zip(requests, waits, strict=True))

        beside(lambda: time.sleep(2))  # to warm every worker
        quiet = beside(lambda: time.sleep(5))
        busy = beside(lambda: agency.run("ingest", "practitioners", files / "practitioners.csv"))
    return {
        f"{name}, {when}": (len(waits), median(waits), max(waits))
        for when, results in [("before", quiet), ("during the import", busy)]
        for name, waits in results.items()
    }


def _waits(request, running):
    waits = []
    while not running.done():
        start = time.perf_counter()
        request()
        waits.append(1000 * (time.perf_counter() - start))
        time.sleep(PAUSE)
    return waits
