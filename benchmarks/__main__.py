"""`python -m benchmarks` prints the tables in benchmarks/README.md."""

import argparse
import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import admin, fits, ingest, interventions, latency, pages, preview, rescore
from benchmarks.agency import ADMINISTRATOR, AUDITOR, PASSWORD, USER, scratch_agency, timed
from benchmarks.client import Client

SMALL = 7_000
PRACTITIONERS_TO_AN_EPISODE = 35
STAFF = {
    USER: ["supervisor", "coordinator"],
    AUDITOR: ["auditor"],
    ADMINISTRATOR: ["administrator"],
}
SERVED_PARTS = ["latency", "pages", "reports", "preview"]
PARTS = ["rescore", "ingest", "commands", "studies", *SERVED_PARTS]


def table(title, header, rows):
    lines = [header, ["---"] + ["--:"] * (len(header) - 1), *rows]
    print(f"\n### {title}\n", *(f"| {' | '.join(line)} |" for line in lines), sep="\n", flush=True)


def load(agency, files):
    agency.run("init")
    for user, roles in STAFF.items():
        options = [f"--role={role}" for role in roles]
        agency.run("adduser", user, *options, "--password-stdin", stdin=PASSWORD)
    return {
        f"`ingest {kind}`": agency.run("ingest", kind, files / f"{kind}.csv")
        for kind in ["practitioners", "complaints", "episodes"]
    }


def report_rescore(results):
    floor = next(iter(results.values())).seconds
    rows = [
        [name, f"{run.seconds:.1f}", f"{run.seconds / floor:.2f}", f"{run.megabytes:,.0f}"]
        for name, run in results.items()
    ]
    table("Full rescore", ["", "Seconds", "Ratio", "Peak MB"], rows)


def report_ingest(new_agency, files, size):
    results = ingest.measure(new_agency, files, size)
    rates = {name: rows / run.seconds for name, (rows, run) in results.items()}
    tuned, default, *_ = rates.values()
    rows = [
        [name, f"{rows:,}", f"{run.seconds:.1f}", f"{rates[name]:,.0f}"]
        + [f"{rates[name] / peer:.1f}" for peer in (tuned, default)]
        + [f"{run.megabytes:,.0f}"]
        for name, (rows, run) in results.items()
    ]
    header = ["", "Rows", "Seconds", "Rows a second", "÷ tuned", "÷ as it comes", "Peak MB"]
    table("Importing a register", header, rows)
    with new_agency() as agency:
        waits = ingest.measure_staff(agency, files)
    rows = [[name, *(f"{figure:,.0f}" for figure in figures)] for name, figures in waits.items()]
    table("Staff beside an import", ["", "Requests", "Median ms", "Longest ms"], rows)


def report_commands(agencies, loads, sizes):
    for agency, results in zip(agencies, loads, strict=True):
        for command in ["scores prone-hp", "export practitioners", "verify"]:
            results[f"`{command}`"] = agency.run(*command.split())
    rows = [
        [
            name,
            f"{small.seconds:.1f}",
            f"{large.seconds:.1f}",
            f"{large.seconds / small.seconds:.0f}",
            f"{large.megabytes:,.0f}",
        ]
        for name, small, large in zip(loads[0], *(each.values() for each in loads), strict=True)
    ]
    table("Commands", ["", *(f"Seconds at {n:,}" for n in sizes), "Ratio", "Peak MB"], rows)


def report_latency(results):
    floor = next(iter(results.values()))
    rows = [[name, f"{ms:.1f}", f"{ms / floor:.1f}"] for name, ms in results.items()]
    table("From lodging to flag", ["", "Median ms", "Ratio"], rows)


def report_pages(results, sizes):
    rows = [
        [name, f"{small:.1f}", f"{large:.1f}", f"{large / small:.2f}"]
        + ([f"{peer / large:.1f}" for peer in peers] or ["", ""])
        for name, (small, large, *peers) in results.items()
    ]
    header = ["", *(f"ms at {n:,}" for n in sizes), "Ratio", "Admin ÷ ours", "The same, at 25 rows"]
    table("Pages and API", header, rows)


def report_dashboards(results):
    rows = [
        [f"`{name}`", f"{year:.0f}", f"{year / queue:.1f}", f"{five / queue:.1f}", f"{charts:.0f}"]
        for name, (queue, year, five, charts) in results.items()
    ]
    header = ["", "ms", "÷ a queue page", "The same, for five years", "ms to draw its charts"]
    table("Dashboards", header, rows)


def report_preview(agency, client):
    first, move, page = preview.time_preview(client)
    floor = 1000 * agency.run("rescore").seconds
    rows = [
        ["`rescore`, with nothing changed", f"{floor:,.0f}", "1.00"],
        ["The first preview", f"{first:,.0f}", f"{first / floor:.2f}"],
        ["An ordinary page: the draft's own", f"{page:.1f}", "1.00"],
        ["Moving a threshold", f"{move:.1f}", f"{move / page:.2f}"],
    ]
    table("Impact preview", ["", "ms", "Ratio"], rows)


def report_studies(agency, rscript):
    cohort, rows = fits.measure(agency, rscript)
    table(f"Hazard models, on {cohort}", fits.HEADER, rows)
    # In a process of its own, as statsmodels would add to the peak memory of every later child.
    command = [sys.executable, "-m", "benchmarks.bootstraps"]
    lines = timed(command, agency.env | fits.ONE_THREAD, keep_lines=None).output.splitlines()
    header, *rows = (line.split("\t") for line in lines)
    table("1,000 optimism bootstraps", header, rows)


def report_requests(stack, agencies, sizes, parts):
    addresses = [stack.enter_context(agency.serving()) for agency in agencies]
    clients, auditors = (
        [
            Client(address, user, agency.run("token", user).output.strip())
            for agency, address in zip(agencies, addresses, strict=True)
        ]
        for user in [USER, AUDITOR]
    )
    if "latency" in parts:
        report_latency(latency.measure(agencies[1], clients[1]))
    for agency in agencies:
        interventions.await_censuses(agency)
    # Most of the small agency's letters stay in their queue.
    batches = [interventions.accept_letters(*each) for each in zip(clients, [5, 500], strict=True)]
    table("Bulk acceptance", ["", ""], [[name, str(value)] for name, value in batches[1].items()])
    if "reports" in parts:
        report_dashboards(interventions.measure_reports(clients[1]))
    if "pages" in parts:
        peer = Client(stack.enter_context(admin.serving(agencies[1])), cookies=clients[1].cookies)
        report_pages(pages.measure(clients, auditors, peer), sizes)
    if "preview" in parts:
        report_preview(agencies[1], Client(addresses[1], ADMINISTRATOR))


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--practitioners", type=int, default=715_000)
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--postgresql", default="", metavar="URL", help="may create databases")
    parser.add_argument("--redis", default="", metavar="URL", help="one that nothing else uses")
    parser.add_argument("--rscript", default="Rscript", metavar="PATH", help="an R with survival")
    options = parser.parse_args()
    sizes = [SMALL, options.practitioners]

    with ExitStack() as stack:
        # The small agency's workers must not hear the large one's broker.
        new_agency = partial(scratch_agency, options.postgresql)
        agencies = [stack.enter_context(new_agency(redis)) for redis in ["", options.redis]]
        folders = [Path(stack.enter_context(TemporaryDirectory())) for _ in sizes]
        for folder, size in zip(folders, sizes, strict=True):
            episodes = size // PRACTITIONERS_TO_AN_EPISODE
            counts = [f"--practitioners={size}", f"--episodes={episodes}", f"--seed={options.seed}"]
            agencies[0].run("simulate", folder, *counts)
        if "rescore" in options.only:
            report_rescore(rescore.measure(partial(new_agency, ""), folders[1]))
        if "ingest" in options.only:
            report_ingest(partial(new_agency, ""), folders[1], sizes[1])
        if set(options.only) <= {"rescore", "ingest"}:
            return
        loads = [load(agency, folder) for agency, folder in zip(agencies, folders, strict=True)]
        if "commands" in options.only:
            report_commands(agencies, loads, sizes)
        if "studies" in options.only:
            report_studies(agencies[1], options.rscript)
        if {*options.only} & {*SERVED_PARTS}:
            report_requests(stack, agencies, sizes, options.only)


if __name__ == "__main__":
    main()
