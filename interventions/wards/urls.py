from django.urls import path

from interventions.wards import api, views

urlpatterns = [
    path("wards/", views.ward_list, name="wards"),
    path("api/v1/ward-list/", api.WardList.as_view()),
    path("api/v1/ward-list/<key:episode_id>/", api.StayDetail.as_view()),
]
