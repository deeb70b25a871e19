from django.urls import path

from governance.impact import api, views

urlpatterns = [
    path("drafts/<int:pk>/impact/", views.impact, name="impact"),
    path("drafts/<int:pk>/impact/months.svg", views.chart, name="impact-chart"),
    path("drafts/<int:pk>/impact/movers/", views.movers, name="impact-movers"),
    path("drafts/<int:pk>/impact/movers.<spreadsheet:file_type>", views.export_movers),
    path("drafts/<int:pk>/thresholds/", views.keep_thresholds, name="keep-thresholds"),
    path("api/v1/drafts/<int:pk>/impact/", api.Impact.as_view()),
    path("api/v1/drafts/<int:pk>/impact/movers/", api.MoverList.as_view()),
    path("api/v1/drafts/<int:pk>/thresholds/", api.Thresholds.as_view()),
]
