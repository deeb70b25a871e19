from django.urls import URLPattern, URLResolver, include, path

from interventions.api import batches as batches_api
from interventions.api import courses as courses_api
from interventions.api import flags as flags_api
from interventions.api import letters as letters_api
from interventions.views import batches, courses, flags, letters

pages = [
    path("queues/", flags.queue, name="queues"),
    path("queues/<slug:tier>/", flags.queue, name="queue"),
    path("queues/<slug:tier>/accept/", batches.choose, name="bulk"),
    path("flags/<int:pk>/", flags.review, name="flag"),
    path("flags/<int:pk>/claim/", flags.claim, name="claim"),
    path("flags/<int:pk>/next/", flags.skip, name="next-flag"),
    path("batches/<int:pk>/", batches.detail, name="batch"),
    path("batches/<int:pk>/letters/", batches.letters, name="batch-letters"),
    path("interventions/", courses.listing, name="interventions"),
    path("interventions/<int:pk>/", courses.detail, name="intervention"),
    path("interventions/<int:pk>/letter/", letters.write, name="write-missive"),
    path("interventions/<int:pk>/pack/", courses.draft_pack, name="draft-pack"),
    path("interventions/<int:pk>/steps/<slug:action>/", courses.step, name="step"),
    path("interventions/<slug:worklist>/", courses.listing, name="worklist"),
    path("intervention-files/<int:pk>/", courses.step_file, name="step-file"),
    path("intervention-letters/<int:pk>/", include(letters.issued.routes("missive"))),
]

api: list[URLPattern | URLResolver] = [
    path("queues/", flags_api.QueueList.as_view()),
    path("flags/", flags_api.FlagList.as_view()),
    path("flags/<int:pk>/", flags_api.FlagDetail.as_view()),
    path("flags/<int:pk>/claim/", flags_api.FlagClaim.as_view()),
    path("flags/<int:pk>/decisions/", flags_api.FlagDecisions.as_view()),
    path("batches/", batches_api.BatchStart.as_view()),
    path("batches/<int:pk>/", batches_api.BatchDetail.as_view()),
    path("batches/<int:pk>/letters/", batches_api.BatchLetters.as_view()),
    path("batches/<int:pk>/posted/", batches_api.BatchPosting.as_view()),
    path("interventions/", courses_api.InterventionList.as_view()),
    path("interventions/<int:pk>/", courses_api.InterventionDetail.as_view()),
    path("interventions/<int:pk>/steps/", courses_api.Steps.as_view()),
    path("interventions/<int:pk>/pack/", courses_api.DraftPack.as_view()),
    path("interventions/<int:pk>/letter/", letters_api.Letter.as_view()),
    path("interventions/<int:pk>/letter/preview/", letters_api.Preview.as_view()),
    path("intervention-files/<int:pk>/", courses_api.StepFile.as_view()),
    path("intervention-letters/<int:pk>/", include(letters_api.issued)),
]

urlpatterns = [*pages, path("api/v1/", include(api))]
