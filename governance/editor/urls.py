from django.urls import path

from governance.editor import api, views

urlpatterns = [
    path("drafts/new/", views.new_card, name="new-card"),
    path("drafts/<int:pk>/edit/", views.edit_draft, name="edit-draft"),
    path("drafts/<int:pk>/edit/factor/", views.edit_factor, name="edit-factor"),
    path("drafts/<int:pk>/edit/factor/drop/", views.drop_factor, name="drop-factor"),
    path("drafts/<int:pk>/edit/<slug:section>/", views.edit_section, name="edit-section"),
    path("drafts/<int:pk>/complete/", views.complete, name="complete-draft"),
    path("drafts/<int:pk>/calculator/", views.draft_calculator, name="draft-calculator"),
    path(
        "scorecards/<slug:slug>/<int:number>/calculator/",
        views.version_calculator,
        name="calculator",
    ),
    path("api/v1/facts/", api.RegisteredFacts.as_view()),
    path("api/v1/drafts/<int:pk>/completion/", api.Completion.as_view()),
    path("api/v1/drafts/<int:pk>/calculator/", api.DraftCalculator.as_view()),
    path(
        "api/v1/scorecards/<slug:card>/versions/<int:number>/calculator/",
        api.VersionCalculator.as_view(),
    ),
]
