from django.urls import path

from governance.api import cards as cards_api
from governance.api import drafts as drafts_api
from governance.views import cards, drafts

CARD = "api/v1/scorecards/<slug:card>"
VERSION = f"{CARD}/versions/<int:number>"

urlpatterns = [
    path("scorecards/", cards.scorecards, name="scorecards"),
    path("scorecards/<slug:slug>/", cards.scorecard, name="scorecard"),
    path("scorecards/<slug:slug>/difference/", cards.compare, name="card-difference"),
    path("scorecards/<slug:slug>/<int:number>/", cards.scorecard, name="version"),
    path("scorecards/<slug:slug>/<int:number>/clone/", drafts.clone, name="clone-version"),
    path("scorecards/<slug:slug>/<int:number>/roll-back/", cards.roll_back, name="roll-back"),
    path("drafts/import/", drafts.import_card, name="import-card"),
    path("drafts/<int:pk>/", drafts.proposal_page, name="proposal"),
    path("drafts/<int:pk>/steps/<slug:step>/", drafts.take_step, name="draft-step"),
    path("api/v1/scorecards/", cards_api.ScorecardList.as_view()),
    path("api/v1/leads/", cards_api.Leads.as_view()),
    path("api/v1/card-schema/", cards_api.CardSchema.as_view(), name="card-schema"),
    path(f"{CARD}/", cards_api.ScorecardDetail.as_view()),
    path(f"{CARD}/history/", cards_api.CardHistory.as_view()),
    path(f"{CARD}/rescore/", cards_api.RescoreProgress.as_view()),
    path(f"{CARD}/versions/", cards_api.VersionList.as_view()),
    path(f"{VERSION}/", cards_api.VersionDetail.as_view()),
    path(f"{VERSION}/file/", cards_api.VersionFile.as_view(), name="version-file"),
    path(f"{VERSION}/difference/<int:other>/", cards_api.VersionDifference.as_view()),
    path(f"{VERSION}/clone/", drafts_api.Clone.as_view()),
    path(f"{VERSION}/roll-back/", cards_api.RollBack.as_view()),
    path("api/v1/drafts/", drafts_api.ProposalList.as_view()),
    path("api/v1/drafts/import/", drafts_api.Import.as_view()),
    path("api/v1/drafts/<int:pk>/", drafts_api.ProposalDetail.as_view()),
    path("api/v1/drafts/<int:pk>/file/", drafts_api.ProposalFile.as_view(), name="draft-file"),
    path("api/v1/drafts/<int:pk>/steps/<slug:step>/", drafts_api.TakeStep.as_view()),
]
