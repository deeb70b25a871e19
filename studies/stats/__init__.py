"""Fits and measures on plain arrays. Nothing here knows of Django, or of cards."""
