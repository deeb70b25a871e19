from django import forms

from core.forms import date_field
from core.validators import validate_past_date


class DayForm(forms.Form):
    day = date_field("Date", validators=[validate_past_date], input_formats=["%Y-%m-%d"])
