"""Imports that arrive by a page or the API, and are carried out by a worker."""
