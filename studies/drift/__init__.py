"""Has a card's performance changed? Recent records are compared with the agency's earlier ones.

A gap between this agency and a paper is no drift: it would be there every month. And the question
is asked of several cards, twelve times a year, so a change must be both clear and large.
"""
