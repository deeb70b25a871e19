"""A study's report as a PDF and on a terminal. Its page is `templates/studies/study.html`."""
