from django import forms
from django.utils import timezone

from core.forms import date_field, text_field
from correspondence.sheet import MAX_BODY_LENGTH, MAX_SUBJECT_LENGTH


class LetterForm(forms.Form):
    subject = forms.CharField(max_length=MAX_SUBJECT_LENGTH)
    body = text_field("Text", rows=22, max_length=MAX_BODY_LENGTH)


class WithdrawalForm(forms.Form):
    reason = text_field("Reason")


class PostingForm(forms.Form):
    on = date_field("Posted on", initial=timezone.localdate)
