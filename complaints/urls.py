from django.urls import path

from complaints import api, views

urlpatterns = [
    path("complaints/", views.find, name="complaints"),
    path("complaints/lodge/", views.lodge, name="lodge"),
    path("complaints/lodge/matches/", views.matches, name="lodge-matches"),
    path("complaints/<int:pk>/", views.detail, name="complaint"),
    path("api/v1/complaints/", api.ComplaintList.as_view()),
    path("api/v1/complaints/<key:reference>/", api.ComplaintDetail.as_view()),
]
