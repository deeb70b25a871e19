"""What starting a version, or rolling it back, does to scores and flags."""

from itertools import permutations

import pytest
from django.db import IntegrityError, connection, transaction

from core import triggers
from core.permissions import OPERATOR
from governance import drafts
from governance.selectors import active_version
from scoring.engine.card import Card
from scoring.models import Activation, Pending, Version
from scoring.selectors import score_sheet
from scoring.services import add_version, rescore_pending
from scoring.subjects import BATCH_SIZE
from tests.governance.steps import impose, roll_back, without_sex
from tests.helpers import complaint, practitioner, then_undone
from tests.scoring.support import document, flags, listed, on, result, stored

pytestmark = pytest.mark.usefixtures("agency")


def hp_for_doctors():
    return document("prone-hp") | {
        "leads": ["doctor"],
        "thresholds": [{"tier": "cme", "at_least": 1}],
    }


def leader(doctor):
    return next(card for card, score in stored(doctor).items() if score["leads"])


def test_the_database_refuses_a_changed_version_and_a_second_active_one():
    waiting = add_version(actor=OPERATOR, card=Card.model_validate(document("prone")))
    impose(without_sex())
    first, last = Activation.objects.filter(scorecard=waiting.scorecard).order_by("pk")
    pca = Activation.objects.get(scorecard__slug="pca")

    def activation(scorecard, replaces):
        row = Activation(scorecard=scorecard, version=waiting, replaces=replaces)
        return lambda: Activation.objects.bulk_create([row])

    def sql(statement):
        return lambda: connection.cursor().execute(statement)

    for attempt in [
        lambda: Version.objects.filter(pk=waiting.pk).update(document="{}"),
        sql(f"DELETE FROM scoring_version WHERE id = {waiting.pk}"),
        activation(waiting.scorecard, None),
        activation(waiting.scorecard, first),
        activation(waiting.scorecard, pca),
        activation(pca.scorecard, pca),
        lambda: Activation.objects.filter(pk=last.pk).update(replaces=pca),
    ]:
        with pytest.raises(IntegrityError), transaction.atomic():
            attempt()
    assert [each.number for each in Version.objects.active()] == [3, 1, 1, 1, 1]


@pytest.mark.parametrize(
    ("table", "change", "problem"),
    [
        ("version", "document = '{}' WHERE number = 2", "Version 2 of prone is not the document"),
        ("activation", "version_id = 1 WHERE replaces_id IS NOT NULL", "activations of prone"),
    ],
)
def test_verify_notices_rules_that_were_changed_in_the_database(forewarn, table, change, problem):
    impose(without_sex())
    assert forewarn("verify").ok
    with connection.cursor() as cursor:
        name = f"scoring_{table}_keep_update"
        if connection.vendor == "postgresql":
            cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")
            name += f" ON scoring_{table}"
        cursor.execute(f"DROP TRIGGER {name}")
        cursor.execute(f"UPDATE scoring_{table} SET {change}")
    assert triggers.missing()
    assert problem in forewarn("verify").err


def test_a_complaint_lodged_during_activation_is_scored_by_the_new_version(request):
    doctor = practitioner()
    complaint(doctor)
    request.getfixturevalue("no_worker")

    def rescore(cause):
        for pending in Pending.objects.filter(cause=cause):
            rescore_pending(pending.pk)

    events = {
        "activate": lambda: impose(without_sex()),
        "lodge": lambda: complaint(doctor),
        "activate's rescore": lambda: rescore("version"),
        "lodge's rescore": lambda: rescore("complaint_lodged"),
    }
    for order in permutations(events):
        if all(order.index(e) < order.index(f"{e}'s rescore") for e in ["activate", "lodge"]):
            with then_undone():
                for event in order:
                    events[event]()
                score, (flag,) = stored(doctor)["prone"], flags(doctor)
                assert (score["version"], *result(score)) == (2, 5, 5, "cme"), order
                assert (flag["version"], flag["score"], score["pending"]) == (2, 5, False), order


def test_a_changed_lead_moves_flags_and_scores_and_a_rollback_restores_it(api, forewarn):
    with on("2025-01-01"):
        doctor = practitioner()
        complaint(doctor)
    with on("2025-02-01"):
        impose(hp_for_doctors())
        (flag,) = flags(doctor)
        assert (leader(doctor), flag["card"], flag["tier"]) == ("prone-hp", "prone-hp", "cme")
        assert listed("leads")[0] == {
            "subject": "practitioner",
            "professions": ["doctor"],
            "leads": "prone-hp",
            "in_shadow": ["prone"],
        }
    with on("2025-03-01"):
        client = api("administrator", "auditor")
        effect = client.get("/api/v1/scorecards/prone-hp/versions/2/roll-back/").json()
        assert "PRONE will raise the flags, in place of PRONE-HP" in effect["handovers"][0]["text"]
        roll_back("prone-hp")
        (flag,) = flags(doctor)
        assert (leader(doctor), flag["card"], flag["score"]) == ("prone", "prone", 4)
        assert flag["held_because"]
        address = f"/api/v1/past-scores/{doctor.registration_number}/"
        then = [client.get(address, {"day": f"2025-0{m}-01"}).json()["then"][0] for m in "123"]
        assert [score["card"] for score in then] == ["prone", "prone-hp", "prone"]
        history = score_sheet(OPERATOR, doctor).history[:3]
        assert [c.scores[0].version.card.slug for c in history] == ["prone", "prone-hp", "prone"]


def test_a_clone_keeps_only_the_leads_that_its_card_still_holds():
    impose(hp_for_doctors() | {"leads": ["doctor", "pharmacist"]})
    impose(document("prone") | {"leads": ["doctor"]})
    for version in active_version("prone-hp").scorecard.versions.all():
        assert drafts.clone(actor=OPERATOR, version=version).card.leads == ("pharmacist",)


def test_the_rescore_shows_its_progress_until_it_is_done(pages, request, monkeypatch):
    practitioner(), practitioner()
    reader = pages("officer")
    monkeypatch.setitem(BATCH_SIZE, "practitioner", 1)
    request.getfixturevalue("no_worker")
    impose(without_sex())
    seen = []
    for pending in Pending.objects.all():
        assert "hx-trigger" in reader.get("/scorecards/prone/").text
        seen.append(reader.get("/api/v1/scorecards/prone/rescore/").json()["percent"])
        rescore_pending(pending.pk)
    assert seen == [0, 50]
    page = reader.get("/scorecards/prone/", headers={"HX-Request": "true"}).text
    assert "Everyone has been rescored" in page
    assert "hx-trigger" not in page


def test_a_rollback_gives_the_lead_back_to_the_card_that_had_it(api):
    doctor = practitioner()
    complaint(doctor)
    for claiming in [hp_for_doctors(), document("prone") | {"leads": ["doctor"]}, hp_for_doctors()]:
        impose(claiming)
    address = "/api/v1/scorecards/prone-hp/versions/3/roll-back/"
    (handover,) = api("administrator").get(address).json()["handovers"]
    assert "PRONE will raise the flags, in place of PRONE-HP" in handover["text"]

    roll_back("prone-hp")

    (flag,) = flags(doctor)
    assert (leader(doctor), flag["card"], listed("leads")[0]["leads"]) == ("prone",) * 3
