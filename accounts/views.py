from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts import services
from accounts.forms import AgencyForm
from accounts.models import Agency
from core.editing import edit_page
from core.permissions import Can, actor_of, allow


@allow(Can.MANAGE_SETTINGS)
def agency_settings(request: HttpRequest) -> HttpResponse:
    def save(agency: Agency, values: dict[str, Any]) -> HttpResponse:
        services.change_settings(actor=actor_of(request), values=values)
        messages.success(request, "The settings are saved, and open cases follow them.")
        return redirect("settings")

    return edit_page(request, Agency.objects.all(), 1, AgencyForm, save, "accounts/settings.html")
