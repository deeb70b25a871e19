from django import forms

from core.forms import text_field
from correspondence.sheet import MAX_BODY_LENGTH, MAX_SUBJECT_LENGTH


class LetterForm(forms.Form):
    subject = forms.CharField(max_length=MAX_SUBJECT_LENGTH)
    body = text_field("Text", rows=22, max_length=MAX_BODY_LENGTH)
