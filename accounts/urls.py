from allauth.account import views
from django.urls import path, reverse_lazy

from core.permissions import Can, allow

signed_in = allow(Can.USE_FOREWARN)

urlpatterns = [
    path("sign-in/", views.LoginView.as_view(), name="account_login"),
    path("sign-out/", signed_in(views.LogoutView.as_view()), name="account_logout"),
    path("disabled/", views.AccountInactiveView.as_view(), name="account_inactive"),
    path(
        "password/",
        signed_in(views.PasswordChangeView.as_view(success_url=reverse_lazy("home"))),
        name="account_change_password",
    ),
]
