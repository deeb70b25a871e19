from django.urls import path

from exchange.exports import api, views

urlpatterns = [
    path("exports/<slug:listing>.<spreadsheet:file_type>", views.download, name="export"),
    path("api/v1/exports/<slug:listing>.<spreadsheet:file_type>", api.Export.as_view()),
]
