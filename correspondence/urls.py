from django.urls import path

from correspondence import api, views

urlpatterns = [
    path("letter-templates/", views.templates, name="letter-templates"),
    path("letter-templates/<int:pk>/", views.template, name="letter-template"),
    path("notices/", views.notices, name="notices"),
    path("notices/<int:pk>/", views.open_notice, name="notice"),
    path("notices/digest/", views.digest, name="digest"),
    path("api/v1/letter-templates/", api.TemplateList.as_view()),
    path("api/v1/letter-templates/<slug:kind>/", api.TemplateDetail.as_view()),
    path("api/v1/letter-templates/<slug:kind>/preview/", api.TemplatePreview.as_view()),
    path("api/v1/letter-templates/<slug:kind>/preview/pdf/", api.TemplatePreviewPdf.as_view()),
    path("api/v1/notices/", api.NoticeList.as_view()),
    path("api/v1/notices/read/", api.NoticesRead.as_view()),
    path("api/v1/notices/<int:pk>/read/", api.NoticeRead.as_view()),
    path("api/v1/notices/digest/", api.DigestAddress.as_view()),
]
