from django.urls import path

from episodes import api, views

urlpatterns = [
    path("episodes/", views.find, name="episodes"),
    path("episodes/add/", views.add, name="episode-add"),
    path("episodes/<int:pk>/", views.detail, name="episode"),
    path("episodes/<int:pk>/edit/", views.edit, name="episode-edit"),
    path("episodes/<int:pk>/discharge/", views.discharge, name="episode-discharge"),
    path("episodes/<int:pk>/judgement/", views.judge, name="episode-judgement"),
    path("episodes/<int:pk>/values/<slug:field>/", views.one_value, name="episode-value"),
    path("api/v1/episodes/", api.EpisodeList.as_view()),
    path("api/v1/episodes/<key:episode_id>/", api.EpisodeDetail.as_view()),
]
