from django import forms

from core.editing import EditForm
from correspondence.models import LetterTemplate


class TemplateForm(EditForm[LetterTemplate]):
    class Meta:
        model = LetterTemplate
        fields = ["subject", "body"]
        widgets = {"body": forms.Textarea({"rows": 22})}


class DigestForm(forms.Form):
    full_name = forms.CharField(
        label="Your full name",
        required=False,
        max_length=150,
        help_text="It signs your letters. Leave it blank to sign with your username.",
        widget=forms.TextInput({"autocomplete": "name"}),
    )
    email = forms.EmailField(
        label="Your email address",
        required=False,
        max_length=254,
        help_text="Leave it blank for no digest.",
        widget=forms.EmailInput({"autocomplete": "email"}),
    )
