"""The lists keep their SQL and some of their markup, and must never show anything stale."""

import re
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from accounts.models import User
from complaints.models import Complaint
from core.paging import PAGE_SIZE
from core.subqueries import compiled
from correspondence.models import Notice
from practitioners.services import declare_conflict
from tests.config.support import text_of
from tests.helpers import complaint, practitioner


def seen(client, address):
    return " ".join(text_of(client.get(address)).split())


def test_a_row_names_the_first_practitioner_and_counts_the_others(olive, ann):
    nameless = practitioner(registration_number="D2", name="")
    complaint(ann, nameless, None, issues=["honesty", "treatment"])
    complaint(nameless)
    complaint(None)
    page = seen(olive, "/complaints/all/")
    assert "Ann Lee and 2 more Honesty" in page
    assert "D2 Treatment" in page
    assert "Not identified yet Treatment" in page


def test_a_conflict_takes_effect_on_the_next_page(olive, ann, case):
    Notice.objects.create(user=olive.user, text="Look", url="/", case_id=case.pk)
    signs = ["Ann Lee", "All open 1", "1 unread"]
    assert all(sign in seen(olive, "/complaints/open/") for sign in signs)
    assert "Ann Lee" in seen(olive, "/practitioners/")

    declare_conflict(actor=olive.user, practitioner_id=ann.pk, reason="My cousin.")
    assert not any(sign in seen(olive, "/complaints/open/") for sign in signs)
    assert "Ann Lee" not in seen(olive, "/practitioners/")


def test_a_change_of_role_takes_effect_on_the_next_page(member, ann):
    case, client = complaint(ann, reference="SECRET", restricted=True), member("auditor", "al")
    Notice.objects.create(user=client.user, text="Look", url="/", case_id=case.pk)
    signs = ["SECRET", "All open 1", "1 unread", "Audit trail"]
    assert all(sign in seen(client, "/complaints/open/") for sign in signs)

    User.objects.filter(username="al").update(roles=["officer"])
    assert not any(sign in seen(client, "/complaints/open/") for sign in signs)


def test_a_case_is_overdue_as_soon_as_its_last_day_has_passed(olive, case):
    Complaint.objects.update(due=timezone.localdate())
    assert "Overdue 0" in seen(olive, "/complaints/overdue/")
    with time_machine.travel(timezone.now() + timedelta(days=1)):
        olive.force_login(olive.user)
        page = olive.get("/complaints/overdue/")
    assert re.search(r"Overdue\s+1", text_of(page))
    assert 'class="tag late"' in page.text


def test_the_first_page_is_that_of_blank_filters_and_leads_to_the_next(olive):
    for _ in range(PAGE_SIZE + 1):
        complaint(practitioner())
    for address in ["/complaints/open/", "/complaints/all/", "/practitioners/"]:
        first, filtered = (olive.get(address, q).context["page"] for q in [{}, {"words": ""}])
        assert first.rows == filtered.rows
        (last,) = olive.get(address, {"cursor": first.next_cursor}).context["page"].rows
        assert last not in first.rows


def test_a_user_cannot_be_the_key_to_a_compiled_query(olive):
    with pytest.raises(TypeError, match="can change"):
        compiled(Complaint.objects.visible_to)(olive.user)
