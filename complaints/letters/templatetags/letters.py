from django import template

from complaints.letters.drafting import offers

register = template.Library()
register.simple_tag(offers, name="letter_offers")
