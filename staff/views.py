from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.debug import sensitive_post_parameters

from core.forms import attempt
from core.paging import page_of
from core.permissions import Can, actor_of, allow
from core.views import refusal
from staff import forms, invitations, selectors, services
from staff.changes import CHANGES, change_named, site_of
from staff.filters import UserFilter
from staff.invitations import Invited
from staff.models import Invitation

STATUSES = dict(selectors.Status.choices)


@allow(Can.MANAGE_USERS)
def users(request: HttpRequest) -> HttpResponse:
    found = UserFilter(request.GET, selectors.users(actor_of(request)))
    context = {"form": found.form, "page": page_of(found.qs, request), "statuses": STATUSES}
    return render(request, "staff/users.html", context)


@allow(Can.MANAGE_USERS)
def invite(request: HttpRequest) -> HttpResponse:
    actor, site = actor_of(request), site_of(request)
    form = forms.InviteForm(request.POST or None)
    if invited := attempt(
        form, lambda: invitations.invite(actor=actor, values=form.cleaned_data, site=site)
    ):
        return _show_link(request, invited)
    return render(request, "staff/invite.html", {"form": form})


@allow(Can.MANAGE_USERS)
def user(request: HttpRequest, pk: int) -> HttpResponse:
    actor = actor_of(request)
    person = get_object_or_404(selectors.users(actor), pk=pk)
    now = {"roles": person.roles, "seen": " ".join(person.roles)}
    form = forms.RolesForm(request.POST or None, initial=now)

    def save() -> object:
        roles, seen = form.cleaned_data["roles"], form.cleaned_data["seen"].split()
        return services.change_roles(actor=actor, user_id=pk, roles=roles, seen=seen)

    if attempt(form, save):
        messages.success(request, "The roles are saved.")
        return redirect("user", pk)
    context = {
        "person": person,
        "status": STATUSES[person.status],
        "form": form,
        "changes": {name: each for name, each in CHANGES.items() if each.offered(person)},
        "history": selectors.history(actor, person),
    }
    return render(request, "staff/user.html", context)


@allow(Can.MANAGE_USERS)
def change_user(request: HttpRequest, pk: int, change: str) -> HttpResponse:
    person = get_object_or_404(selectors.users(actor_of(request)), pk=pk)
    wanted, form = change_named(change), forms.ReasonForm(request.POST or None)
    done = attempt(form, lambda: wanted.make(request, person, form.cleaned_data["reason"]))
    if isinstance(done, Invited):
        return _show_link(request, done)
    if done:
        messages.success(request, f"Done. {wanted.effect}")
        return redirect("user", pk)
    return render(request, "staff/change.html", {"person": person, "change": wanted, "form": form})


def _show_link(request: HttpRequest, invited: Invited) -> HttpResponse:
    """With no redirect, because the link is stored nowhere."""
    context = {"invited": invited, "days": settings.INVITATION_LIFE.days}
    return render(request, "staff/invited.html", context)


@login_not_required
@sensitive_post_parameters()
def welcome(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = Invitation.objects.opened_by(secret).first()
    if invitation is None:
        return refusal(request, 404, "This link does not work", invitations.SPENT)
    form = forms.PasswordForm(request.POST or None)
    if person := attempt(
        form, lambda: invitations.accept(secret=secret, password=form.cleaned_data["password"])
    ):
        messages.success(request, f"Your password is set. Sign in as {person}.")
        return redirect("account_login")
    return render(request, "staff/welcome.html", {"form": form, "person": invitation.user})
