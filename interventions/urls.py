from django.urls import path

from interventions import api, views

urlpatterns = [
    path("queues/", views.queues, name="queues"),
    path("queues/<slug:tier>/", views.queues, name="queue"),
    path("flags/<int:pk>/", views.detail, name="flag"),
    path("api/v1/flags/", api.FlagList.as_view()),
    path("api/v1/flags/<int:pk>/", api.FlagDetail.as_view()),
    path("api/v1/flags/<int:pk>/decisions/", api.FlagDecisions.as_view()),
]
