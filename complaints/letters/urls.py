from django.urls import path

from complaints.letters import api, views

urlpatterns = [
    path("complaints/<int:pk>/letters/<slug:kind>/", views.write, name="write-letter"),
    path(
        "complaints/<int:pk>/letters/<slug:kind>/<int:respondent_id>/",
        views.write,
        name="write-letter",
    ),
    path("letters/<int:pk>/", views.detail, name="letter"),
    path("letters/<int:pk>/pdf/", views.download, name="letter-pdf"),
    path("letters/<int:pk>/email/", views.email, name="letter-email"),
    path("letters/<int:pk>/progress/", views.progress, name="letter-progress"),
    path("api/v1/letters/", api.LetterList.as_view()),
    path("api/v1/letters/draft/", api.LetterDraft.as_view()),
    path("api/v1/letters/preview/", api.LetterPreview.as_view()),
    path("api/v1/letters/<int:pk>/", api.LetterDetail.as_view()),
    path("api/v1/letters/<int:pk>/pdf/", api.LetterPdf.as_view()),
    path("api/v1/letters/<int:pk>/email/", api.LetterEmail.as_view()),
    path("api/v1/letters/<int:pk>/posted/", api.LetterPosting.as_view()),
    path("api/v1/letters/<int:pk>/withdraw/", api.LetterWithdrawal.as_view()),
]
