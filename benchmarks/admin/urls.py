from django.contrib import admin
from django.urls import include, path

from complaints.models import Complaint
from complaints.models.respondent import with_practitioners
from core.paging import PAGE_SIZE
from practitioners.models import Practitioner


class Site(admin.AdminSite):
    def has_permission(self, request):
        return request.user.is_authenticated


class ReadOnly(admin.ModelAdmin):
    def has_view_permission(self, request, obj=None):
        return True

    has_module_permission = has_view_permission

    def has_change_permission(self, request, obj=None):
        return False

    has_add_permission = has_delete_permission = has_change_permission


site, short_site = Site(), Site("short")


class PractitionerAdmin(ReadOnly):
    list_display = [
        "name",
        "registration_number",
        "profession",
        "birth_date",
        "location",
        "registered_from",
    ]
    search_fields = ["name", "registration_number"]
    ordering = ["registration_number"]


class ComplaintAdmin(ReadOnly):
    list_display = ["reference", "received", "practitioner", "stage", "assignee", "due"]
    list_filter = ["urgent", "stage", "assignee", "received"]
    list_select_related = ["assignee"]
    search_fields = ["reference", "summary", "complainant_name", "patient_name"]
    ordering = ["-received", "-id"]

    def get_queryset(self, request):
        return super().get_queryset(request).prefetch_related(with_practitioners())

    def practitioner(self, complaint):
        return complaint.respondents.all()[0].practitioner


for model, model_admin in {Practitioner: PractitionerAdmin, Complaint: ComplaintAdmin}.items():
    site.register(model, model_admin)
    short_site.register(model, model_admin, list_per_page=PAGE_SIZE)

urlpatterns = [
    path("admin/", site.urls),
    path("short/admin/", short_site.urls),
    path("", include("accounts.urls")),
]
