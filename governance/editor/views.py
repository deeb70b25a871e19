from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from core.errors import Conflict, Refused
from core.forms import attempt
from core.permissions import Can, actor_of, allow
from governance.drafts import change_draft, start_draft
from governance.editor.calculator import FactsForm, SubjectForm
from governance.editor.cautions import cautions
from governance.editor.completing import DoesNotAddUp, Table, complete_draft
from governance.editor.controls import fact_choices
from governance.editor.factors import FactorSection, NewCardForm, with_factors
from governance.editor.journal_form import JournalForm
from governance.editor.sections import SECTIONS, Section
from governance.models import Proposal, Stage
from governance.selectors import versions_open_to
from governance.wording import scope_in_words
from scoring import cards
from scoring.engine.card import Card
from scoring.engine.receipt import receipt
from scoring.subjects import TABLES

OVERTAKEN = (
    "Someone has changed this draft since you opened the page. What you typed is still here."
    " Look at the draft in another tab. Saving again replaces this part of it with yours."
)


def _proposal(request: HttpRequest, pk: int) -> Proposal:
    return get_object_or_404(Proposal.objects.visible_to(actor_of(request)), pk=pk)


def _closed(request: HttpRequest, proposal: Proposal) -> HttpResponse:
    messages.warning(request, f"It is {proposal.stage}, and only a draft can be changed.")
    return redirect(proposal)


def _saved(request: HttpRequest, before: Proposal, after: Proposal, said: str) -> HttpResponse:
    if after.revision == before.revision:
        said = "Nothing was changed."
    messages.success(request, said)
    return redirect("edit-draft", after.pk)


@allow(Can.MANAGE_SCORECARDS)
def new_card(request: HttpRequest) -> HttpResponse:
    form = NewCardForm(request.POST if request.method == "POST" else None)
    if draft := attempt(form, lambda: start_draft(actor=actor_of(request), card=form.card())):
        messages.success(request, "The draft is started. Now give its first factor some points.")
        query = urlencode({"name": draft.card.factors[0].name})
        return redirect(f"{reverse('edit-factor', args=[draft.pk])}?{query}")
    return render(request, "governance/editor/new.html", {"form": form})


@allow(Can.MANAGE_SCORECARDS)
def edit_draft(request: HttpRequest, pk: int) -> HttpResponse:
    proposal = _proposal(request, pk)
    if proposal.stage != Stage.DRAFT:
        return _closed(request, proposal)
    card = proposal.card
    context = {
        "proposal": proposal,
        "card": card,
        "scope": scope_in_words(card),
        "warnings": list(cautions(card)),
        "cutoffs": [(card.timeline.FACTS[n].label, card.cutoffs.get(n)) for n in card.cutoff_facts],
        "facts": fact_choices(card.subject),
        "table": Table(card) if card.slug in cards.SCALES else None,
    }
    return render(request, "governance/editor/draft.html", context)


def _section_page(
    request: HttpRequest,
    proposal: Proposal,
    build: Callable[..., Section],
    save: Callable[[Any], HttpResponse] | None = None,
    template: str = "governance/editor/section.html",
) -> HttpResponse:
    def change(form: Section) -> HttpResponse:
        revision, card = form.cleaned_data["revision"], form.edited()
        after = change_draft(
            actor=actor_of(request), proposal_id=proposal.pk, revision=revision, card=card
        )
        return _saved(request, proposal, after, "Saved.")

    def act() -> HttpResponse:
        try:
            return (save or change)(form)
        except Conflict:
            latest = _proposal(request, proposal.pk)
            if latest.stage != Stage.DRAFT:
                raise Conflict(f"It is now {latest.stage}, and cannot be changed.") from None
            data["revision"] = str(latest.revision)
            raise Conflict(OVERTAKEN) from None

    if request.method != "POST":
        if proposal.stage != Stage.DRAFT:
            return _closed(request, proposal)
        form = build(proposal.card, initial={"revision": proposal.revision})
    else:
        data = request.POST.copy()
        form = build(proposal.card, data)
        if "more" in data:
            form = build(proposal.card, **form.typed())
        elif response := attempt(form, act):
            return response
    return render(request, template, {"proposal": proposal, "form": form})


@allow(Can.MANAGE_SCORECARDS)
def edit_section(request: HttpRequest, pk: int, section: str) -> HttpResponse:
    proposal, form_class = _proposal(request, pk), SECTIONS.get(section)
    if form_class is None or not form_class.suits(proposal.card):
        raise Http404
    return _section_page(request, proposal, form_class)


@allow(Can.MANAGE_SCORECARDS)
def edit_factor(request: HttpRequest, pk: int) -> HttpResponse:
    build = partial(
        FactorSection, name=request.GET.get("name", ""), fact=request.GET.get("fact", "")
    )
    return _section_page(request, _proposal(request, pk), build)


@allow(Can.MANAGE_SCORECARDS)
@require_POST
def drop_factor(request: HttpRequest, pk: int) -> HttpResponse:
    proposal, name = _proposal(request, pk), request.POST.get("name", "")
    card = proposal.card
    try:
        if request.POST.get("revision") != str(proposal.revision):
            raise Conflict("Someone has changed this draft since you opened it. Look again.")
        card = with_factors(card, [factor for factor in card.factors if factor.name != name])
        after = change_draft(
            actor=actor_of(request), proposal_id=pk, revision=proposal.revision, card=card
        )
    except Refused as error:
        advice = " Lower or drop that threshold first." if "Thresholds:" in str(error) else ""
        messages.error(request, f"{name} was not dropped. {error}{advice}")
        return redirect("edit-draft", pk)
    return _saved(request, proposal, after, f"{name} is dropped.")


@allow(Can.MANAGE_SCORECARDS)
def complete(request: HttpRequest, pk: int) -> HttpResponse:
    proposal = _proposal(request, pk)
    if proposal.slug not in cards.SCALES:
        messages.info(request, f"{proposal.card.name} has no cells to complete from a journal.")
        return redirect(proposal)

    def save(form: JournalForm) -> HttpResponse:
        asked = {name: form.cleaned_data[name] for name in ["revision", "despite_maximum"]}
        try:
            after = complete_draft(
                actor=actor_of(request), proposal_id=pk, figures=form.figures(), **asked
            )
        except DoesNotAddUp:
            form.does_not_add_up = True
            raise
        return _saved(request, proposal, after, f"Saved. {Table(after.card).verdict}")

    return _section_page(request, proposal, JournalForm, save, "governance/editor/complete.html")


@allow(Can.USE_FOREWARN)
def version_calculator(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    versions = versions_open_to(actor_of(request))
    version = get_object_or_404(versions, scorecard__slug=slug, number=number)
    return _calculator(request, version.card, str(version), reverse("version", args=[slug, number]))


@allow(Can.USE_FOREWARN)
def draft_calculator(request: HttpRequest, pk: int) -> HttpResponse:
    proposal = _proposal(request, pk)
    return _calculator(request, proposal.card, str(proposal), proposal.get_absolute_url())


def _calculator(request: HttpRequest, card: Card, name: str, back: str) -> HttpResponse:
    """By POST, so that nobody's facts end up in an address or a log."""
    actor, posted = actor_of(request), request.POST if request.method == "POST" else None
    by_record = "subject" in request.POST
    form = FactsForm(card, None if by_record else posted)
    subject_form = SubjectForm(card, posted if by_record else None)
    if by_record:
        facts = attempt(subject_form, lambda: subject_form.facts(actor))
    else:
        facts = None if form.errors else form.facts()
    context = {
        "card": card,
        "name": name,
        "back": back,
        "form": form,
        "subject_form": subject_form,
        "sees_subjects": actor.can(TABLES[card.subject].permission),
        "scored": facts is not None,
        "receipt": None if facts is None else receipt(card, facts),
    }
    return render(request, "governance/editor/calculator.html", context)
