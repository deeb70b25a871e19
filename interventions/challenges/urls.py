from django.urls import path

from interventions.challenges import api, views

urlpatterns = [
    path("practitioners/<int:pk>/statement/", views.prepare_statement, name="prepare-statement"),
    path("practitioners/<int:pk>/dispute/", views.record_dispute, name="record-dispute"),
    path("statements/<int:pk>/pdf/", views.download_statement, name="statement"),
    path("disputes/", views.list_disputes, name="disputes"),
    path("disputes/<int:pk>/", views.show_dispute, name="dispute"),
    path("complaints/<int:pk>/trace/", views.show_trace, name="trace"),
    path("api/v1/statements/", api.StatementList.as_view()),
    path("api/v1/statements/readiness/", api.StatementReadiness.as_view()),
    path("api/v1/statements/confirmations/", api.StatementConfirmation.as_view()),
    path("api/v1/statements/<int:pk>/", api.StatementDetail.as_view()),
    path("api/v1/statements/<int:pk>/pdf/", api.StatementPdf.as_view()),
    path("api/v1/disputes/", api.DisputeList.as_view()),
    path("api/v1/disputes/<int:pk>/", api.DisputeDetail.as_view()),
    path("api/v1/disputes/<int:pk>/answer/", api.DisputeAnswer.as_view()),
    path("api/v1/traces/", api.Trace.as_view()),
]
