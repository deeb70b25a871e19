from django.urls import path

from staff import api, views

urlpatterns = [
    path("users/", views.users, name="users"),
    path("users/invite/", views.invite, name="invite"),
    path("users/<int:pk>/", views.user, name="user"),
    path("users/<int:pk>/<slug:change>/", views.change_user, name="change-user"),
    path("welcome/<slug:secret>/", views.welcome, name="welcome"),
    path("api/v1/users/", api.Users.as_view()),
    path("api/v1/users/<int:pk>/", api.OneUser.as_view()),
    path("api/v1/users/<int:pk>/<slug:change>/", api.ChangeUser.as_view()),
]
