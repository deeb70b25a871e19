from django.urls import include, path

from complaints.letters import api, views

urlpatterns = [
    path("complaints/<int:pk>/letters/<slug:kind>/", views.write, name="write-letter"),
    path(
        "complaints/<int:pk>/letters/<slug:kind>/<int:respondent_id>/",
        views.write,
        name="write-letter",
    ),
    path("letters/<int:pk>/", include(views.issued.routes("letter"))),
    path("api/v1/letters/", api.LetterList.as_view()),
    path("api/v1/letters/draft/", api.LetterDraft.as_view()),
    path("api/v1/letters/preview/", api.LetterPreview.as_view()),
    path("api/v1/letters/<int:pk>/", include(api.issued)),
]
