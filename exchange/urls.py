from django.urls import path

from core.permissions import Can
from core.uploads import takes_large_files
from exchange.api import views as api
from exchange.reading import MAX_BYTES
from exchange.views import imports, mappings

REFUSED = "imports/<int:pk>/refused.<slug:file_type>"
BLANK = "imports/templates/<slug:records>.<slug:file_type>"

urlpatterns = [
    path("imports/", imports.list_imports, name="imports"),
    path("imports/new/", imports.upload_file, name="upload"),
    path("imports/<int:pk>/", imports.show_import, name="import"),
    path("imports/<int:pk>/answers/", imports.answer, name="import-answers"),
    path("imports/<int:pk>/confirm/", imports.confirm, name="confirm-import"),
    path("imports/<int:pk>/discard/", imports.discard, name="discard-import"),
    path("imports/<int:pk>/undo/", imports.undo, name="undo-import"),
    path(REFUSED, imports.refused_rows, name="refused-rows"),
    path("imports/templates/", imports.list_templates, name="blank-templates"),
    path(BLANK, imports.blank_template, name="blank-template"),
    path("imports/mappings/", mappings.list_mappings, name="mappings"),
    path("imports/mappings/<int:pk>/", mappings.change_mapping, name="mapping"),
    path("api/v1/imports/", takes_large_files(Can.IMPORT, MAX_BYTES)(api.ImportList.as_view())),
    path("api/v1/imports/<int:pk>/", api.ImportDetail.as_view()),
    path("api/v1/imports/<int:pk>/answers/", api.Answers.as_view()),
    path("api/v1/imports/<int:pk>/confirm/", api.Confirm.as_view()),
    path("api/v1/imports/<int:pk>/discard/", api.Discard.as_view()),
    path("api/v1/imports/<int:pk>/undo/", api.Undo.as_view()),
    path(f"api/v1/{REFUSED}", api.RefusedRows.as_view()),
    path(f"api/v1/{BLANK}", api.BlankTemplate.as_view()),
    path("api/v1/imports/mappings/", api.MappingList.as_view()),
]
