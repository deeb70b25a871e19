from django.urls import path

from practitioners import api
from practitioners.views import conflicts, merges, register

urlpatterns = [
    path("practitioners/", register.find, name="practitioners"),
    path("practitioners/add/", register.add, name="add-practitioner"),
    path("practitioners/<int:pk>/", register.detail, name="practitioner"),
    path("practitioners/<int:pk>/edit/", register.edit, name="edit-practitioner"),
    path("practitioners/<int:pk>/merge/", merges.choose, name="choose-duplicate"),
    path("practitioners/<int:pk>/merge/<int:duplicate_pk>/", merges.merge, name="merge"),
    path("practitioners/<int:pk>/unmerge/", merges.undo, name="undo-merge"),
    path("practitioners/<int:pk>/conflict/", conflicts.declare, name="declare-conflict"),
    path("conflicts/", conflicts.mine, name="conflicts"),
    path("conflicts/<int:pk>/lift/", conflicts.lift, name="lift-conflict"),
    path("api/v1/practitioners/", api.PractitionerList.as_view()),
    path("api/v1/practitioners/<key:registration_number>/", api.PractitionerDetail.as_view()),
    # Not under a practitioner's address, where a number with slashes could spell them.
    path("api/v1/merges/", api.MergeList.as_view()),
    path("api/v1/merges/undo/", api.MergeUndo.as_view()),
    path("api/v1/conflicts/", api.ConflictList.as_view()),
    path("api/v1/conflicts/<int:pk>/lift/", api.ConflictLift.as_view()),
]
