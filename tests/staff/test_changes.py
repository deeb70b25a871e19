import pytest
from django.core.exceptions import PermissionDenied

from complaints.services.workflow import reopen_case
from core.errors import Conflict
from core.permissions import OPERATOR
from interventions.models import Flag, Intervention
from interventions.services.decisions import claim_flag, decide_flag
from staff import services
from staff.changes import CHANGES
from tests.config.support import nothing_written, results, text_of
from tests.helpers import complaint, days_ago, practitioner
from tests.staff.support import change, is_in, notices, set_roles, signed_in, trail


@pytest.mark.parametrize("how", ["roles", "disabling"])
def test_a_change_ends_sessions_and_tokens_for_good(how, admin, api):
    script = api("officer", name="olive")
    browser = signed_in("olive")
    assert is_in(browser)
    if how == "roles":
        assert set_roles(admin, script.user, "auditor").json()["roles"] == ["auditor"]
    else:
        assert change(admin, script.user, "disable").json()["user"]["status"] == "disabled"
        assert not is_in(signed_in("olive"))
        change(admin, script.user, "enable")
    assert (is_in(browser), script.get("/api/v1/notices/").status_code) == (False, 401)
    assert is_in(signed_in("olive"))
    assert trail("user.roles" if how == "roles" else "user.disabled") == [("ada", "olive")]


def test_the_same_roles_change_nothing(admin, user):
    both = user("officer", "coordinator")
    with nothing_written():
        assert set_roles(admin, both, "coordinator", "officer").status_code == 200


def test_nobody_changes_their_own_account(admin, user):
    user("administrator")
    with nothing_written():
        answers = [change(admin, admin.user, name) for name in CHANGES]
        answers.append(set_roles(admin, admin.user, "administrator", "auditor"))
    assert {(each.status_code, "your own" in each.text) for each in answers} == {(409, True)}


def test_only_roles_can_be_patched(admin, user):
    """Or an administrator could have someone's link sent to an address of their own."""
    address = f"/api/v1/users/{user('officer').pk}/"
    with nothing_written():
        for body in [{"email": "ada@example.org"}, {"username": "x"}, {"roles": []}]:
            assert admin.patch(address, body).status_code == 400


def test_the_last_administrator_stays(user):
    first, second = user("administrator"), user("administrator")
    services.disable(actor=first, user_id=second.pk, reason="Left.")
    with nothing_written():
        with pytest.raises(PermissionDenied):  # whose request was already under way
            services.disable(actor=second, user_id=first.pk, reason="Left.")
        with pytest.raises(Conflict, match="last administrator"):
            services.change_roles(actor=OPERATOR, user_id=first.pk, roles=["officer"])


def test_a_stale_page_does_not_give_back_a_role(admin, pages, user):
    someone = user("supervisor")
    set_roles(admin, someone, "officer")
    stale = {"roles": ["supervisor", "coordinator"], "seen": "supervisor"}
    page = pages("administrator").post(f"/users/{someone.pk}/", stale)
    assert "just changed these roles to officer" in text_of(page)


@pytest.mark.parametrize("how", ["roles", "disabling"])
def test_a_leavers_open_cases_are_unassigned(how, admin, api, user):
    leaver, supervisor = user("officer", name="olive"), api("supervisor")
    open_case = complaint(None, assignee=leaver)
    closed = complaint(None, assignee=leaver, closed=days_ago(0))
    set_roles(admin, leaver, "auditor") if how == "roles" else change(admin, leaver, "disable")

    def unassigned():
        return {case["reference"] for case in results(supervisor, "complaints/", list="unassigned")}

    assert unassigned() == {open_case.reference}
    assert notices(supervisor) == ["Cases that olive had are now unassigned."]
    assert notices(admin) == []
    reopen_case(actor=supervisor.user, complaint_id=closed.pk, reason="New evidence.")
    assert unassigned() == {open_case.reference, closed.reference}


def test_a_promotion_keeps_cases(admin, user):
    case = complaint(None, assignee=(officer := user("officer")))
    set_roles(admin, officer, "supervisor")
    case.refresh_from_db()
    assert case.assignee == officer


def test_a_leavers_claims_are_freed_and_their_interventions_pointed_out(admin, api, user):
    leaver, other = user("supervisor"), api("supervisor")
    complaint(practitioner()), complaint(practitioner())
    claimed, accepted = Flag.objects.order_by("pk")
    claim_flag(actor=leaver, flag_id=claimed.pk)
    decision = {"revision": accepted.revision, "outcome": "accepted", "reason": "Seen."}
    decide_flag(actor=leaver, flag_id=accepted.pk, **decision)
    Intervention.objects.update(owner=leaver)
    change(admin, leaver, "disable")
    assert other.get(f"/api/v1/flags/{claimed.pk}/").json()["claimed_by"] is None
    assert "Assign it to someone else" in notices(other)[0]


def test_the_list_is_filtered_and_paged_by_name(admin, user):
    names = [user("officer", name=f"{'uU'[n % 2]}{n:02}").username for n in range(30)]
    first = admin.get("/api/v1/users/?role=officer&status=active").json()
    rows = first["results"] + admin.get(first["next"]).json()["results"]
    assert [row["username"] for row in rows] == names
