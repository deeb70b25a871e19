import pytest

from tests.helpers import practitioner

ANSWERS = {
    "/practitioners/": 200,
    "/": 302,
    "/audit/": 403,
    "/nothing-here/": 404,
    "/practitioners/?cursor=x": 400,
    "/api/v1/practitioners/": 200,
    "/api/v1/docs/": 200,
}


@pytest.mark.parametrize(("address", "status"), ANSWERS.items())
def test_no_answer_may_be_cached_framed_or_run_foreign_code(pages, address, status):
    response = pages("officer").get(address)
    policy = response.headers["Content-Security-Policy"]
    assert response.status_code == status
    assert "no-store" in response.headers["Cache-Control"]
    assert response.headers["X-Content-Type-Options"] == "nosniff"
    assert {"default-src 'self'", "frame-ancestors 'none'"} <= set(policy.split("; "))
    assert [word for word in ["unsafe", "*", "http"] if word in policy] == []


def test_another_host_name_is_refused_with_the_setting_to_change(client, agency):
    response = client.get("/sign-in/", headers={"Host": "elsewhere.invalid"})
    assert response.status_code == 400
    assert "FOREWARN_URL" in response.text


def test_no_page_title_names_a_person_for_the_browsers_history(pages):
    page = pages("officer").get(practitioner(name="Zebedee Quill").get_absolute_url()).text
    head, body = page.split("</title>", 1)
    assert "Quill" in body
    assert "Quill" not in head
