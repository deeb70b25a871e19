"""Each page and API route, over HTTP, and Django admin's nearest page where it has one."""

import json
import time
from statistics import median
from urllib.parse import quote

from benchmarks.agency import USER

TRIALS, WARM_UP = 15, 4
TODAY = time.strftime("%Y-%m-%d")
NEAR = f"received={TODAY}&patient_name=Lee"

PEOPLE, CASES = "/admin/practitioners/practitioner/", "/admin/complaints/complaint/"
OPEN_CASES = f"{CASES}?closed__isnull=True&o=6"
# The first path is Forewarn's. The one search box does the work of two of the admin's pages.
LISTS = {
    "Register": ["/practitioners/", PEOPLE],
    "Register, one letter": ["/practitioners/?search=m", f"{PEOPLE}?q=m"],
    "Register, two words": ["/practitioners/?search=smith+j", f"{PEOPLE}?q=smith+j"],
    "Register, a number": ["/practitioners/?search=MED00", f"{PEOPLE}?q=MED00"],
    "Register, misspelt": ["/practitioners/?search=wiliamz", f"{PEOPLE}?q=wiliamz"],
    "Register, two misspelt": ["/practitioners/?search=micheal+jonse", f"{PEOPLE}?q=micheal+jonse"],
    "Search box, a name": ["/search/?search=taylor", f"{PEOPLE}?q=taylor", f"{CASES}?q=taylor"],
    "Search box, a reference": ["/search/?search=N20", f"{PEOPLE}?q=N20", f"{CASES}?q=N20"],
    "Search box, words": [
        "/search/?search=patient+treatment",
        f"{PEOPLE}?q=patient+treatment",
        f"{CASES}?q=patient+treatment",
    ],
    "My cases": ["/complaints/mine/", f"{OPEN_CASES}&assignee__id__exact=1"],
    "Urgent cases": ["/complaints/urgent/", f"{OPEN_CASES}&urgent__exact=1"],
    "Overdue cases": ["/complaints/overdue/", f"{OPEN_CASES}&due__lt={TODAY}"],
    "Unassigned cases": ["/complaints/unassigned/", f"{OPEN_CASES}&assignee__isnull=True"],
    "Every case": ["/complaints/all/", CASES],
    "Every case, by words": ["/complaints/all/?words=treatment", f"{CASES}?q=treatment"],
}

STEPS = {
    "Urgency screen": "screen/",
    "Assign a case": "assign/",
    "Access to a case": "access/",
    "Restrict a case": "restrict/",
    "Take a case": "take/",
    "Give up a case": "release/",
    "Change a status": "move/",
    "Add a note": "note/",
    "Record a reply": "reply/",
    "Record an acknowledgement": "acknowledge/",
    "Pause the clocks": "pause/",
    "Resume the clocks": "resume/",
    "Extend a clock": "extend/",
    "Link a case": "link/",
    "Remove a link": "unlink/",
    "Close a case": "close/",
    "Reopen a case": "reopen/",
    "Choose a practitioner": "add/?search=taylor",
}


def addresses(client):
    """The records are the first of their lists, so the flag and practitioner are the riskiest."""
    flag = client.link("/queues/cme/", "/flags/")
    number = json.loads(client.get("/api/v1/flags/?tier=cme"))["results"][0]["subject"]
    cases = json.loads(client.get("/api/v1/complaints/?list=open"))["results"]
    for case in cases[::2]:
        client.patch(f"/api/v1/complaints/{case['reference']}/", {"assignee": USER, "concerns": []})
    case, person = (
        client.link("/complaints/mine/", "/complaints/"),
        client.link(flag, "/practitioners/"),
    )
    respondent = client.link(case, f"{case}respondents/")
    write = f"{case}letters/notice/{respondent.split('/')[-2]}/"
    letter = _issue_a_notice(client, cases[0])
    return {
        **{name: paths[0] for name, paths in LISTS.items()},
        "Practitioner": person,
        "Edit a practitioner": f"{person}edit/",
        "Case": case,
        "Edit a case": f"{case}edit/",
        **{name: case + step for name, step in STEPS.items()},
        "Issues and outcome": respondent,
        "Exclude a complaint": f"{respondent}exclude/",
        "Write a letter": write,
        "Letter": f"/letters/{letter}/",
        "Lodging page": f"/complaints/lodge/?practitioner={person.split('/')[2]}",
        "Notices": "/notices/",
        "Episodes": "/episodes/",
        "Episode": client.link("/episodes/", "/episodes/"),
        "Ward list": "/wards/",
        "Referral queue": "/queues/referral/",
        "CME queue": "/queues/cme/",
        "Letter queue": "/queues/letter/",
        "Follow-up queue": "/queues/follow_up/",
        "May cross": "/queues/may-cross/",
        "Review page": flag,
        "Past score": client.link(flag, "/practitioners/") + f"past-score/?day={TODAY}",
        "Interventions": "/interventions/",
        "Intervention": client.link("/interventions/", "/interventions/"),
        "Disputes": "/disputes/",
        "Audit trail": "/audit/",
        "API practitioners": "/api/v1/practitioners/",
        "API search": "/api/v1/search/?search=taylor",
        "API scores": f"/api/v1/practitioners/{quote(number)}/scores/",
        "API complaints": "/api/v1/complaints/",
        "API duplicates": f"/api/v1/duplicates/?practitioner={quote(number)}&{NEAR}",
        "API letters": "/api/v1/letters/",
        "API episodes": "/api/v1/episodes/",
        "API flags": "/api/v1/flags/",
        "API queues": "/api/v1/queues/",
        "API interventions": "/api/v1/interventions/",
        "API audit": "/api/v1/audit/",
    }


def _issue_a_notice(client, case):
    choice = {
        "complaint": case["reference"],
        "template": "notice",
        "practitioner": case["respondents"][0]["registration_number"],
    }
    return json.loads(client.post("/api/v1/letters/", choice))["id"]


def measure(clients, auditors, admin):
    """For each page, median milliseconds at each size, and then those of the admin, if any.

    The admin is timed at the large size: as it ships, and with as few rows as Forewarn shows.
    """
    found = [addresses(client) for client in clients]
    results = {}
    for name in found[0]:
        ours = auditors if "audit" in name.lower() else clients
        visits = [(client, [paths[name]]) for client, paths in zip(ours, found, strict=True)]
        if name in LISTS:
            visits += [
                (admin, [site + path for path in LISTS[name][1:]]) for site in ["", "/short"]
            ]
        # They take turns, so that they share any noise.
        trials = [[timed_visit(*visit) for visit in visits] for _ in range(WARM_UP + TRIALS)]
        results[name] = list(map(median, zip(*trials[WARM_UP:], strict=True)))
    return results


def timed_visit(client, paths):
    start = time.perf_counter()
    for path in paths:
        client.get(path)
    return 1000 * (time.perf_counter() - start)
