from django.urls import path

from governance.calibration import api, views

urlpatterns = [
    path("scorecards/<slug:slug>/calibrate/", views.calibrate, name="calibrate"),
    path("api/v1/scorecards/<slug:card>/calibrate/", api.Calibrate.as_view()),
]
