from csp.decorators import csp_update
from django.urls import include, path, register_converter
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from config import navigation
from core.converters import KeyConverter, SpreadsheetConverter
from operations.views import healthz

register_converter(KeyConverter, "key")
register_converter(SpreadsheetConverter, "spreadsheet")

# Swagger UI draws its icons from data: addresses.
api_browser = csp_update({"img-src": ["'self'", "data:"]})(
    SpectacularSwaggerSplitView.as_view(template_name="api_browser.html")
)

urlpatterns = [
    path("", navigation.home, name="home"),
    path("healthz", healthz),
    # Before the records' own routes, whose keys may hold slashes and would swallow `scores/`.
    path("", include("scoring.urls")),
    path("", include("complaints.letters.urls")),
    path("", include("complaints.urls")),  # early, because routes are tried in turn
    path("", include("accounts.urls")),
    path("", include("exchange.exports.urls")),
    path("", include("governance.impact.urls")),
    path("", include("governance.calibration.urls")),
    path("", include("governance.statement.urls")),  # or `statement` would pass for a card
    path("", include("governance.editor.urls")),
    path("", include("governance.urls")),
    path("", include("practitioners.urls")),
    path("", include("correspondence.urls")),
    path("", include("episodes.urls")),
    path("", include("interventions.insight.urls")),  # or `may-cross` would pass for a tier
    path("", include("interventions.urls")),
    path("", include("interventions.challenges.urls")),
    path("", include("interventions.wards.urls")),
    path("", include("reports.urls")),
    path("", include("exchange.urls")),
    path("", include("studies.urls")),
    path("", include("audit.urls")),
    path("", include("staff.urls")),
    path("api/v1/schema/", SpectacularAPIView.as_view(), name="schema"),
    path("api/v1/docs/", api_browser, name="api-docs"),
]

handler400 = "core.views.bad_request"
handler403 = "core.views.forbidden"
handler404 = "core.views.not_found"
