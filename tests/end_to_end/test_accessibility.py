"""Every page, at desktop and tablet widths: axe, the Content-Security-Policy, and overflow."""

from playwright.sync_api import expect

from tests.config.records import page_addresses

NOT_PAGES = {
    # Redirects, files and answers for programs.
    *("", "healthz", "notices/<int:pk>/", "attachments/<int:pk>/"),
    "episodes/<int:pk>/judgement/",
    "scorecards/<slug:slug>/<int:number>/clone/",
    *(
        f"drafts/<int:pk>/{part}"
        for part in ["edit/factor/drop/", "thresholds/", "impact/months.svg"]
    ),
    "scorecards/statement.pdf",
    "sign-in/code/",  # checked in the middle of a sign-in, in test_accounts.py
    *(
        f"{kind}letters/<int:pk>/{part}/"
        for kind in ["", "intervention-"]
        for part in ["pdf", "email", "progress"]
    ),
    *("flags/<int:pk>/claim/", "flags/<int:pk>/next/", "batches/<int:pk>/letters/"),
    *("interventions/<int:pk>/pack/", "intervention-files/<int:pk>/", "statements/<int:pk>/pdf/"),
    "practitioners/<int:pk>/course.svg",
    *(f"studies/<int:pk>/{part}" for part in ["repeat/", "pdf/", "charts/<int:number>.svg"]),
    *(f"{kind}/<int:pk>/rescore/" for kind in ["practitioners", "episodes"]),
    *(f"reports/<slug:report>/<slug:table>.{kind}" for kind in ["svg", "<spreadsheet:file_type>"]),
    "exports/<slug:listing>.<spreadsheet:file_type>",
    "drafts/<int:pk>/impact/movers.<spreadsheet:file_type>",
    *(f"imports/<int:pk>/{part}" for part in ["confirm/", "discard/", "refused.<slug:file_type>"]),
    *("imports/mappings/<int:pk>/", "imports/templates/<slug:records>.<slug:file_type>"),
    # Parts of the lodging page, which the officer's day checks in place.
    *(f"complaints/lodge/{part}/" for part in ["draft", "matches", "duplicates"]),
}
SIGNED_OUT = {"sign-in/", "disabled/"}
# Where the usual records would give a redirect, or a page with less on it.
BETTER = {
    "search/": "/search/?search=c",
    "drafts/<int:pk>/complete/": "/drafts/{bounded}/complete/",
    "imports/<int:pk>/undo/": "/imports/{loaded}/undo/",
    "practitioners/<int:pk>/unmerge/": "/practitioners/{duplicate}/unmerge/",
    "practitioners/<int:pk>/merge/": "/practitioners/{doctor}/merge/?search=example",
    "complaints/<int:pk>/add/": "/complaints/{case}/add/?search=example",
    "complaints/<int:pk>/letters/<slug:kind>/<int:respondent_id>/": (
        "/complaints/{case}/letters/notice/{respondent}/"
    ),
}
# Routes whose page differs with the record.
ALSO = [
    "/interventions/{referral}/",
    "/imports/{loaded}/",
    "/imports/{their_import}/",
    "/complaints/{paused}/",
    "/flags/{follow_up}/",
    "/practitioners/{duplicate}/",
]


def test_every_page_is_accessible(visitor, office):
    pages = page_addresses(office.ids) | BETTER
    assert set(page_addresses(office.ids)) >= NOT_PAGES | SIGNED_OUT | set(BETTER)

    def check(address, status=200):
        response = visitor.open(address.format(**office.ids))
        assert (response.status, response.request.redirected_from) == (status, None), address
        assert "default-src 'self'" in response.headers["content-security-policy"]
        visitor.check()

    for route in SIGNED_OUT:
        check(pages[route])
    visitor.start_as("eve")
    for route in sorted(pages.keys() - NOT_PAGES - SIGNED_OUT):
        check(pages[route])
    for address in ALSO:
        check(address)
    check("/nothing-here/", 404)
    assert visitor.faults == []


def test_a_form_with_errors_is_accessible_and_keeps_what_was_typed(visitor):
    visitor.open("/")
    visitor.sign_in("nobody", "a wrong guess")
    visitor.sees("alert")
    visitor.check()
    visitor.sign_in("eve")
    visitor.menu("Lodge a complaint").click()
    visitor.click("button", "not identified yet")
    visitor.main.get_by_text("It raises more than one issue").click()
    visitor.field("What happened").fill("He was late.")
    visitor.field("Honesty").check()
    visitor.click("button", "Lodge the complaint")
    expect(visitor.find("alert")).to_be_focused()
    expect(visitor.field("What happened")).to_have_value("He was late.")
    visitor.field("Find a practitioner").fill("example")
    visitor.sees("button", "Example Doctor")
    visitor.check()
    targets = visitor.find("alert").get_by_role("link").evaluate_all("a => a.map(a => a.hash)")
    assert len(targets) == 2  # the issue, and the urgency screen
    assert [each for each in targets if not visitor.page.locator(each).count()] == []
    assert visitor.faults == []


def test_the_warning_to_the_later_of_two_editors_is_accessible(visitor, office):
    address = f"/complaints/{office.ids['case']}/edit/"
    visitor.start_as("olive")
    visitor.open(address)
    first = visitor.page.context.new_page()
    first.goto(f"{office.url}{address}")
    first.get_by_label("What happened").fill("Two results were not passed on.")
    first.get_by_role("button", name="Save").click()
    expect(first.get_by_text("The changes are saved.")).to_be_visible()
    first.close()

    visitor.field("Patient's name").fill("Linh Tran")
    visitor.click("button", "Save")
    expect(visitor.find("alert")).to_contain_text("Two results were not passed on.")
    expect(visitor.field("Patient's name")).to_have_value("Linh Tran")
    visitor.check()
    assert visitor.faults == []


def test_the_api_browser_works_within_the_policy(visitor):
    visitor.start_as("olive")
    visitor.open("/api/v1/docs/")  # Swagger UI's markup is not ours to check
    visitor.page.get_by_text("/api/v1/audit/", exact=True).click()  # only those in view are drawn
    expect(visitor.page.get_by_role("button", name="Try it out")).to_be_visible()
    assert visitor.faults == []


def test_the_checks_notice_a_bad_page(visitor):
    visitor.open("/sign-in/")
    visitor.page.evaluate(
        """() => {
          const field = document.querySelector("main").appendChild(document.createElement("input"));
          field.style.minWidth = "1000px";
          document.head.appendChild(document.createElement("style")).append("p { color: red }");
        }"""
    )
    visitor.check()
    found = " ".join(visitor.faults)
    assert [s for s in ["1360, label", "800, label", "sideways", "Policy"] if s not in found] == []
