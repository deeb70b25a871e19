from django.urls import path

from practitioners import api, views

urlpatterns = [
    path("practitioners/", views.find, name="practitioners"),
    path("practitioners/<int:pk>/", views.detail, name="practitioner"),
    path("api/v1/practitioners/", api.PractitionerList.as_view()),
    path("api/v1/practitioners/<key:registration_number>/", api.PractitionerDetail.as_view()),
]
