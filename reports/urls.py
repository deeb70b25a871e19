from django.urls import path

from reports import api, views

urlpatterns = [
    path("reports/", views.page, {"report": "volumes"}, name="reports"),
    path("reports/wards/", views.page, {"report": "wards"}, name="ward-report"),
    path("reports/<slug:report>/", views.page, name="report"),
    path("reports/<slug:report>/<slug:table>.svg", views.chart, name="report-chart"),
    path("reports/<slug:report>/<slug:table>.<spreadsheet:file_type>", views.download),
    path("api/v1/reports/<slug:report>/", api.ReportDetail.as_view()),
    path(
        "api/v1/reports/<slug:report>/<slug:table>.<spreadsheet:file_type>", api.TableFile.as_view()
    ),
]
