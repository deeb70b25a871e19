from django.urls import path

from audit import api, views

urlpatterns = [
    path("audit/", views.trail, name="audit"),
    path("api/v1/audit/", api.EventList.as_view()),
]
