from django.urls import path

from scoring import api, views
from scoring.engine.card import Kind

urlpatterns = [
    *(
        path(f"{kind}s/<int:pk>/rescore/", views.await_rescore, {"kind": kind}, f"{kind}-rescore")
        for kind in Kind
    ),
    path("practitioners/<int:pk>/past-score/", views.past_score, name="past-score"),
    path(
        "api/v1/practitioners/<key:registration_number>/scores/", api.PractitionerScores.as_view()
    ),
    path("api/v1/past-scores/<key:registration_number>/", api.PastScores.as_view()),
    path("api/v1/complaints/<key:reference>/scores/", api.ComplaintScores.as_view()),
    path("api/v1/episodes/<key:episode_id>/scores/", api.EpisodeScores.as_view()),
]
