import re
from typing import Any

from django import forms
from django.db import models
from django.utils import timezone

from core.editing import EditForm
from core.fields import CodeListField
from episodes.fields import NO_DRUGS
from episodes.models import HIGHEST_PCCL, Episode

JUDGEMENTS = {"unknown": "Not recorded", "true": "Complex", "false": "Not complex"}
GROUPS = {
    "Patient": ["patient_id", "age", "sex"],
    "Stay": ["episode_id", "ward", "admission_type", "admitted", "discharged", "destination"],
    "Diagnoses and drugs": ["diagnoses", "admission_drugs"],
    "Blood results": [
        "creatinine_admission",
        "creatinine_discharge",
        "creatinine_unit",
        "leucocytes_admission",
        "leucocytes_discharge",
    ],
    "Resources used": ["imaging_cost", "laboratory_cost", "nursing_hours"],
    "To compare with PCA": ["judged_complex", "pccl"],
}
FIELDS = [name for names in GROUPS.values() for name in names]
CHANGEABLE = [name for name in FIELDS if name != "episode_id"]


class CodesField(forms.CharField):
    """Codes with commas, semicolons or spaces between them. The model field cleans each."""

    widget = forms.Textarea({"rows": 2, "spellcheck": "false"})

    def __init__(self, model_field: CodeListField, **options: Any) -> None:
        self.model_field = model_field
        super().__init__(required=False, **options)

    def prepare_value(self, value: Any) -> Any:
        return (", ".join(value) or NO_DRUGS) if isinstance(value, list) else value

    def clean(self, value: Any) -> Any:
        return self.model_field.to_python(re.findall(r"[^\s,;]+", super().clean(value)) or None)


class QuantityField(forms.FloatField):
    def prepare_value(self, value: Any) -> Any:
        return str(value).removesuffix(".0") if isinstance(value, float) else value


def _form_field(field: "models.Field[Any, Any]", **options: Any) -> forms.Field | None:
    # Numbers get text boxes: a number box sends what it cannot read, such as "1,2", as a blank.
    match field:
        case CodeListField():
            return CodesField(field, **options)
        case models.FloatField():
            box = forms.TextInput({"inputmode": "decimal"})
            return field.formfield(form_class=QuantityField, widget=box, **options)
        case models.IntegerField():
            return field.formfield(widget=forms.TextInput({"inputmode": "numeric"}), **options)
    return field.formfield(**options)


class EpisodeForm(EditForm[Episode]):
    class Meta:
        model = Episode
        fields = FIELDS
        formfield_callback = _form_field
        labels = {
            "episode_id": "Episode number",
            "patient_id": "Patient number",
            "admission_drugs": "Drugs at admission",
            "judged_complex": "Physician's judgement",
        }
        help_texts = {
            "age": "In whole years.",
            "discharged": "Blank while the patient is still in.",
            "diagnoses": "ICD-10 codes, such as I50.0, E43. Commas, spaces or semicolons all do.",
            "admission_drugs": (
                f"ATC codes, such as N02BE01, L04. Type “{NO_DRUGS}” if the patient took no drugs."
                " Blank means not recorded."
            ),
            "creatinine_discharge": "If blank after discharge, PCA uses the admission value.",
            "creatinine_unit": "For both creatinine results.",
            "pccl": f"0 to {HIGHEST_PCCL}, from your hospital's grouper.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if judgement := self.fields.get("judged_complex"):
            judgement.widget.choices = list(JUDGEMENTS.items())

    def groups(self) -> dict[str, list[forms.BoundField]]:
        return {
            title: [self[name] for name in names if name in self.fields]
            for title, names in GROUPS.items()
        }


class ChangeForm(EpisodeForm):
    class Meta(EpisodeForm.Meta):
        fields = CHANGEABLE


class DischargeForm(EpisodeForm):
    class Meta(EpisodeForm.Meta):
        fields = [
            "discharged",
            "destination",
            "creatinine_discharge",
            "creatinine_unit",
            "leucocytes_discharge",
            "judged_complex",
        ]
        help_texts = EpisodeForm.Meta.help_texts | {"discharged": ""}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # The destination too, because it is what keeps a death out of the follow-up queue.
        self.fields["discharged"].required = self.fields["destination"].required = True
        self.initial["discharged"] = self.initial["discharged"] or timezone.localdate()


class JudgementForm(forms.Form):
    judged_complex = forms.TypedChoiceField(
        choices=JUDGEMENTS, coerce={"true": True, "false": False}.get
    )


def _value_form(name: str) -> type[EpisodeForm]:
    with_unit = name in {"creatinine_admission", "creatinine_discharge"}
    names = [name, "creatinine_unit"] if with_unit else [name]
    return forms.modelform_factory(Episode, EpisodeForm, fields=names)  # type: ignore[return-value]


# For typing one value, and nothing else.
VALUE_FORMS = {name: _value_form(name) for name in CHANGEABLE}
