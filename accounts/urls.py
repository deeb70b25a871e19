from allauth.account import views as allauth
from django.urls import path, reverse_lazy

from accounts import api, device_views, views
from core.permissions import Can, allow

signed_in = allow(Can.USE_FOREWARN)

urlpatterns = [
    path("settings/", views.agency_settings, name="settings"),
    path("api/v1/settings/", api.Settings.as_view()),
    path("sign-in/", allauth.LoginView.as_view(), name="account_login"),
    path("sign-in/code/", device_views.ask_for_code, name="mfa_authenticate"),
    path("authenticator/", device_views.authenticator, name="authenticator"),
    path("sign-out/", signed_in(allauth.LogoutView.as_view()), name="account_logout"),
    path("disabled/", allauth.AccountInactiveView.as_view(), name="account_inactive"),
    path(
        "password/",
        signed_in(allauth.PasswordChangeView.as_view(success_url=reverse_lazy("home"))),
        name="account_change_password",
    ),
]
