from django.urls import include, path

from complaints.api import complaints as api
from complaints.api import finding
from complaints.api import steps as api_steps
from complaints.views import case, intake, lists, respondents, steps

case_pages = [
    path("", case.detail, name="complaint"),
    *(path(f"{name}/", view, name=f"case-{name}") for name, view in steps.STEPS.items()),
    path("close/", steps.close, name="case-close"),
    path("respondents/<int:respondent_id>/", respondents.edit_respondent, name="respondent"),
    path("respondents/<int:respondent_id>/exclude/", respondents.exclude, name="exclude"),
    path(
        "respondents/<int:respondent_id>/restore/",
        respondents.exclude,
        {"restore": True},
        "restore",
    ),
    *(
        route
        for purpose in ["add", "identify"]
        for route in [
            path(
                f"{purpose}/",
                respondents.choose_practitioner,
                {"purpose": purpose},
                f"case-{purpose}",
            ),
            path(
                f"{purpose}/<int:practitioner_id>/",
                respondents.name_practitioner,
                {"purpose": purpose},
            ),
        ]
    ),
]

urlpatterns = [
    path("search/", lists.find, name="search"),
    path("complaints/", lists.cases, name="complaints"),
    path("complaints/lodge/", intake.lodge, name="lodge"),
    path("complaints/lodge/draft/", intake.save_draft, name="lodge-draft"),
    path("complaints/lodge/matches/", intake.matches, name="lodge-matches"),
    path("complaints/lodge/duplicates/", intake.duplicates, name="lodge-duplicates"),
    path("complaints/<int:pk>/", include(case_pages)),
    path("complaints/<slug:name>/", lists.cases, name="cases"),
    path("attachments/<int:pk>/", case.attachment, name="attachment"),
    path("api/v1/search/", finding.Search.as_view()),
    path("api/v1/duplicates/", finding.Duplicates.as_view()),
    path("api/v1/attachments/<int:pk>/", api_steps.Download.as_view()),
    path("api/v1/complaints/", api.ComplaintList.as_view()),
    # Each ending is in core.validators.ROUTE_ENDINGS, and comes before the case's own route.
    path("api/v1/complaints/<key:reference>/timeline/", api_steps.Timeline.as_view()),
    path("api/v1/complaints/<key:reference>/replies/", api_steps.Replies.as_view()),
    path("api/v1/complaints/<key:reference>/status/", api_steps.Move.as_view()),
    path("api/v1/complaints/<key:reference>/clocks/", api_steps.Clocks.as_view()),
    path("api/v1/complaints/<key:reference>/links/", api_steps.Links.as_view()),
    path("api/v1/complaints/<key:reference>/identify/", api_steps.Identify.as_view()),
    path("api/v1/complaints/<key:reference>/", api.ComplaintDetail.as_view()),
]
