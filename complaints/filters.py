import django_filters

from complaints.models import Complaint


class ComplaintFilter(django_filters.FilterSet):
    reference = django_filters.CharFilter(label="Reference")
    practitioner = django_filters.CharFilter(
        "respondents__practitioner__registration_number", label="Registration number"
    )

    class Meta:
        model = Complaint
        fields = ["reference", "practitioner"]
