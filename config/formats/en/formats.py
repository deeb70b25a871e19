DATE_FORMAT = "j M Y"
DATETIME_FORMAT = "j M Y, H:i"
# Only ISO, so that 01/02/2024 is refused and never guessed at.
DATE_INPUT_FORMATS = ["%Y-%m-%d"]
