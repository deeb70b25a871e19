import random
import re
from collections import Counter
from datetime import UTC, datetime

import time_machine
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from core.permissions import OPERATOR
from governance.calibration.services import start_as_operator
from governance.drafts import start_draft
from governance.impact.disclosure import pooled
from interventions.models import Correction, Flag
from interventions.planning import leading_results
from interventions.services.decisions import decide_flag
from practitioners.services import declare_conflict
from scoring import cards
from scoring.calculation import calculate
from scoring.engine.tiers import rank
from scoring.subjects import TABLES
from tests.config.support import text_of
from tests.helpers import EXAMPLES, complaint, days_ago, episode, practitioner

LIVE = {"HX-Request": "true", "HX-Target": "effects"}
PRONE = cards.published("prone")


def draft(card=PRONE, **changes):
    return start_draft(actor=OPERATOR, card=card.but(**changes), note="A trial.")


def impact(client, proposal, **query):
    response = client.get(f"/api/v1/drafts/{proposal.pk}/impact/", query)
    assert response.status_code == 200, response.text
    return response.json()


def rows(preview, table):
    return {label: cells for label, *cells in preview["tables"][table]["rows"]}


def edited(chance, edit):
    """A published card with one kind of edit, and the thresholds to move it to."""
    slug = {"cutoffs": "pca", "lead": "prone-hp"}.get(edit, "prone")
    document = cards.published(slug).model_dump()
    factors = document["factors"] = list(document["factors"])
    if edit == "points":
        for level in factors[0]["levels"][:-1]:
            level["points"] = chance.randrange(8)
    elif edit == "dropped":
        document["factors"] = [each for each in factors if each["name"] != "Sex"]
    elif edit == "fact":
        tests = {"Few": ({"below": 2}, 0), "Many": ({"at_least": 2}, chance.randint(2, 6))}
        levels = [
            {"label": label, "when": {"complaints_3y": test}, "points": n, "provenance": "local"}
            for label, (test, n) in tests.items()
        ]
        factors.append({"name": "Lately", "levels": levels})
    elif edit == "lead":
        document |= {"leads": ["doctor"], "thresholds": [{"tier": "review", "at_least": 30}]}
    elif edit == "cutoffs":
        ranges = {"imaging_cost": 300, "laboratory_cost": 900, "nursing_hours": 50}
        document["cutoffs"] = {name: chance.uniform(0, top) for name, top in ranges.items()}
    span = {"prone": range(1, 14), "prone-hp": range(15, 35), "pca": range(20, 40)}[slug]
    return type(PRONE)(**document), sorted(chance.sample(span, len(document["thresholds"])))


def tiers_now(kind):
    ids = list(TABLES[kind].model.objects.values_list("pk", flat=True))
    scored = calculate(kind, ids)
    return {
        scored.ids[row]: result[2] if result else ""
        for row, _, result in leading_results(scored, ids)
    }


def open_flags(kind):
    return {flag.subject_id: flag for flag in Flag.objects.open() if flag.kind is kind}


def decide_some(chance, decider):
    for flag in chance.sample(list(Flag.objects.open().order_by("pk")), 6):
        outcome = chance.choice(["accepted", "accepted", "dismissed", "deferred"])
        decide_flag(
            actor=decider,
            flag_id=flag.pk,
            revision=flag.revision,
            outcome="dismissed" if flag.held_because and outcome == "accepted" else outcome,
            reason="Seen.",
            until=days_ago(-9) if outcome == "deferred" else None,
        )


@time_machine.travel(datetime(2026, 2, 10, 2, tzinfo=UTC))
def test_the_preview_is_what_activation_then_does(forewarn, api):
    for name in ["practitioners", "complaints", "episodes"]:
        assert forewarn("ingest", name, EXAMPLES / f"{name}.csv").ok
    for age, end in [(50, "home"), (65, "home"), (75, "home"), (55, "death")]:
        names = dict.fromkeys(["episode_id", "patient_id"], f"RECENT{age}")
        episode(**names, age=age, destination=end, imaging_cost=300, laboratory_cost=400)
    client = api("administrator", "supervisor", "coordinator")
    chance, seen = random.Random(5), Counter()
    for edit in ["thresholds", "points", "cutoffs", "dropped", "fact", "lead"]:
        decide_some(chance, client.user)
        card, scores = edited(chance, edit)
        kind, proposal = card.subject, draft(card)
        tried = {f"threshold_{n}": score for n, score in enumerate(scores, 1)}
        preview = impact(client, proposal, **tried)
        keeping = {"revision": 1, "thresholds": scores}
        client.post(f"/api/v1/drafts/{proposal.pk}/thresholds/", keeping, format="json")
        was, before, corrections = tiers_now(kind), open_flags(kind), Correction.objects.count()

        proposal.refresh_from_db()
        start_as_operator(proposal)

        now, after = tiers_now(kind), open_flags(kind)
        opened = after.keys() - before.keys()
        assert all(rank(now[pk]) > rank(was[pk]) for pk in opened)
        held = [{pk for pk, f in flags.items() if f.held_because} for flags in (before, after)]
        raised = {pk for pk in before if before[pk].tier != after[pk].tier}
        assert preview["totals"] == {
            "move_up": sum(rank(now[pk]) > rank(was[pk]) for pk in was),
            "move_down": sum(rank(now[pk]) < rank(was[pk]) for pk in was),
            "flags_opened": len(opened),
            "flags_moved_up": len(raised),
            "flags_held": len(held[1] - held[0]),
            "flags_released": len(held[0] - held[1]),
            "interventions_held": Correction.objects.count() - corrections,
        }
        columns = [(before, before), (after, opened), (after, raised), (before, raised)]
        columns += [(after, after), (before, held[0]), (after, held[1])]
        moves = Counter((was[pk], now[pk]) for pk in was)
        for tier, label in kind.tiers.items():
            counted = [sum(flags[pk].tier == tier for pk in ids) for flags, ids in columns]
            assert rows(preview, "queues")[label][:7] == counted
            assert rows(preview, "tiers")[label] == [moves[tier, to] for to in ["", *kind.tiers]]
        seen.update(preview["totals"])
    assert all(seen.values()), seen


def test_moving_a_threshold_reads_no_records_and_saves_nothing_until_it_is_kept(pages):
    complaint(practitioner())  # scores 4, a letter
    browser, proposal = pages("administrator"), draft()
    page, keep = f"/drafts/{proposal.pk}/impact/", f"/drafts/{proposal.pk}/thresholds/"
    assert "Move up a tier 0" in text_of(browser.get(page))

    with CaptureQueriesContext(connection) as queries:
        moved = browser.get(page, {"threshold_2": 4, "revision": 1}, headers=LIVE)
    assert len(queries) == 4
    assert "Move up a tier 1" in text_of(moved)
    assert "<h1>" not in moved.text
    assert "cme must start above letter" in text_of(browser.get(page, {"threshold_2": 3}))
    assert "Enter a whole number" in text_of(browser.get(page, {"threshold_2": "x"}))
    proposal.refresh_from_db()
    assert proposal.card == PRONE

    fields = dict(re.findall(r'type="hidden" name="(\w+)" value="(\w+)"', moved.text))
    assert browser.post(keep, fields).status_code == 302
    proposal.refresh_from_db()
    kept = [(each.at_least, each.sensitivity) for each in proposal.card.thresholds]
    assert kept == [(3, 94), (4, None), (12, 13)]
    assert "Someone has changed this" in text_of(browser.post(keep, fields | {"threshold_2": 6}))


def test_the_figures_are_as_of_when_they_were_counted(api):
    client, proposal = api("administrator"), draft()
    first = impact(client, proposal)
    complaint(practitioner())
    assert impact(client, proposal) == first
    fresh = impact(client, proposal, afresh="true")
    assert (rows(fresh, "queues")["Letter"][0], fresh["as_of"] > first["as_of"]) == (1, True)


def test_history_is_replayed_on_the_day_of_each_complaint(api):
    doctor, last_month = practitioner(), days_ago(timezone.localdate().day)
    for received in [days_ago(400), last_month, last_month]:  # score 4, and then 8
        complaint(doctor, received=received)
    episode(admitted=last_month, discharged=last_month)
    client = api("administrator")

    def replayed(card, **query):
        months = rows(impact(client, draft(card), **query), "months")
        return {month: flags for month, flags in months.items() if any(flags)}

    recent, earlier = f"{last_month:%Y-%m}", f"{days_ago(400):%Y-%m}"
    assert replayed(PRONE, threshold_1=6, threshold_2=7) == {earlier: [1, 0], recent: [1, 1]}
    queues = rows(impact(client, draft(), threshold_2=9), "queues")
    assert queues["Letter"][-2:] == [0, 0.1]  # one flag in 24 months, and then two
    assert replayed(cards.published("pca"), threshold_1=26) == {recent: [1, 0]}


def test_small_groups_are_pooled_so_that_none_can_be_worked_out(api):
    assert pooled({"a": 40, "b": 12, "c": 2}) == {"b", "c"}
    assert pooled({"a": 40, "b": 6, "c": 5}) == {"b", "c"}
    assert pooled({"a": 40, "b": 10}) == set()
    complaint(*(practitioner() for _ in range(10)), practitioner(sex="female"))
    complaint(practitioner(profession="midwife", specialty=""))  # whom PRONE does not lead for
    preview = impact(api("administrator"), draft(), threshold_1=1)
    rates = rows(preview, "rates")
    assert [group for group in rates if "Sex" in group] == ["Sex: smaller groups together"]
    assert rates["Training: domestic"] == [11, 90.9, "62.3–98.4", 100, "74.1–100"]
    assert rows(preview, "professions") == {"Smaller groups together": [12, 10, 11, 1, 0]}


def test_nobody_counts_or_names_someone_in_a_case_that_they_may_not_see(api, pages, user):
    plain, secret, friend = (practitioner(registration_number=n) for n in ["A", "B", "C"])
    complaint(plain)
    complaint(friend)
    complaint(secret, restricted=True, named_staff=[user("supervisor")])
    proposal, both = draft(), api("administrator", "officer")
    declare_conflict(actor=both.user, practitioner_id=friend.pk, reason="A cousin.")
    movers = f"/drafts/{proposal.pk}/impact/movers/?threshold_2=4"

    administrator = api("administrator")
    for client, count in [(api("auditor"), 3), (administrator, 2), (both, 1)]:
        assert impact(client, proposal, threshold_2=4)["totals"]["flags_moved_up"] == count
    named = both.get(f"/api/v1{movers}").json()["results"]
    assert named == [{"subject": "A", "before": "letter", "after": "cme"}]
    assert administrator.get(f"/api/v1{movers}").status_code == 403
    assert plain.get_absolute_url() in pages("auditor").get(movers).text

    complaint(plain, restricted=True, named_staff=[user("supervisor")])
    assert both.get(f"/api/v1{movers}").json()["results"] == []


def test_a_card_in_shadow_says_so_and_a_started_draft_has_no_preview(api, pages):
    browser, shadow = pages("administrator"), draft(slug="trial", name="Trial")
    page = f"/drafts/{shadow.pk}/impact/"
    assert "Trial runs in shadow" in text_of(browser.get(page))
    start_as_operator(shadow)
    assert "nothing left to preview" in text_of(browser.get(page))
    assert api("administrator").get(f"/api/v1{page}").status_code == 409


def test_the_list_of_who_moves_says_when_it_was_counted(pages):
    auditor, proposal = pages("auditor"), draft()
    stood = [
        re.findall(r"as they stood on ([^.]+)", auditor.get(f"/drafts/{proposal.pk}/{page}/").text)
        for page in ["impact", "impact/movers"]
    ]
    assert stood[0] == stood[1] != []
