"""Each page and API route, over HTTP."""

import json
import time
from statistics import median

TRIALS, WARM_UP = 30, 6


def addresses(client):
    """The records are the first of their lists, so the flag and practitioner are the riskiest."""
    flag = client.link("/queues/cme/", "/flags/")
    number = json.loads(client.get("/api/v1/flags/?tier=cme"))["results"][0]["subject"]
    return {
        "Register": "/practitioners/",
        "Search, one letter": "/practitioners/?search=m",
        "Search, two words": "/practitioners/?search=smith+j",
        "Search, by number": "/practitioners/?search=MED00",
        "Practitioner": client.link(flag, "/practitioners/"),
        "Complaints": "/complaints/",
        "Complaint": client.link(flag, "/complaints/"),
        "Lodging form": "/complaints/lodge/",
        "Episodes": "/episodes/",
        "Episode": client.link("/episodes/", "/episodes/"),
        "Queue": "/queues/cme/",
        "Flag": flag,
        "Audit trail": "/audit/",
        "API practitioners": "/api/v1/practitioners/",
        "API search": "/api/v1/practitioners/?search=m",
        "API scores": f"/api/v1/practitioners/{number}/scores/",
        "API complaints": "/api/v1/complaints/",
        "API episodes": "/api/v1/episodes/",
        "API flags": "/api/v1/flags/",
        "API audit": "/api/v1/audit/",
    }


def measure(clients):
    """For each page, its median milliseconds and rows on each client. The clients take turns."""
    pages = [addresses(client) for client in clients]
    results = {}
    for name in pages[0]:
        visits = [(client, found[name]) for client, found in zip(clients, pages, strict=True)]
        trials = [[_time(*visit) for visit in visits] for _ in range(WARM_UP + TRIALS)]
        times = map(median, zip(*trials[WARM_UP:], strict=True))
        results[name] = [(ms, _rows(*visit)) for ms, visit in zip(times, visits, strict=True)]
    return results


def _time(client, path):
    start = time.perf_counter()
    client.get(path)
    return 1000 * (time.perf_counter() - start)


def _rows(client, path):
    text = client.get(path)
    return (
        len(json.loads(text)["results"]) if path.startswith("/api/") else text.count('scope="row"')
    )
