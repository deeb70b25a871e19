from django.urls import path

from governance.statement import api, views

urlpatterns = [
    path("scorecards/statement/", views.page, name="scoring-statement"),
    path("scorecards/statement.pdf", views.download, name="scoring-statement-pdf"),
    path("api/v1/scoring-statement/", api.ScoringStatement.as_view()),
    path("api/v1/scoring-statement/pdf/", api.ScoringStatementPdf.as_view()),
]
