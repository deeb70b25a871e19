from django.urls import path

from studies import api, views

urlpatterns = [
    path("studies/", views.studies, name="studies"),
    path("studies/new/", views.choose, name="new-study"),
    path("studies/validate/<slug:slug>/<int:number>/", views.validate, name="validate"),
    path("drafts/<int:pk>/validate/", views.validate_draft, name="validate-draft"),
    path("studies/derive/<slug:recipe>/", views.derive, name="derive"),
    path("studies/<int:pk>/", views.study_page, name="study"),
    path("studies/<int:pk>/repeat/", views.repeat, name="repeat-study"),
    path("studies/<int:pk>/pdf/", views.download, name="study-pdf"),
    path("studies/<int:pk>/charts/<int:number>.svg", views.chart, name="study-chart"),
    path("api/v1/studies/", api.StudyList.as_view()),
    path("api/v1/studies/<int:pk>/", api.StudyDetail.as_view(), name="api-study"),
    path("api/v1/studies/<int:pk>/repeat/", api.RepeatStudy.as_view()),
    path("api/v1/studies/<int:pk>/pdf/", api.StudyPdf.as_view()),
]
