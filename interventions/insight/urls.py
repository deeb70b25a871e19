from django.urls import path

from interventions.insight import api, views

urlpatterns = [
    path("practitioners/<int:pk>/course.svg", views.course_chart, name="course-chart"),
    path("queues/may-cross/", views.may_cross, name="may-cross"),
    path("api/v1/explanations/<key:registration_number>/", api.Explanation.as_view()),
    path("api/v1/may-cross/", api.MayCross.as_view()),
]
