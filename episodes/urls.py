from django.urls import path

from episodes import api, views

urlpatterns = [
    path("episodes/", views.find, name="episodes"),
    path("episodes/<int:pk>/", views.detail, name="episode"),
    path("api/v1/episodes/", api.EpisodeList.as_view()),
    path("api/v1/episodes/<key:episode_id>/", api.EpisodeDetail.as_view()),
]
