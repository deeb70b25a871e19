"""A simulated agency's last nine months, replayed through the same services as real work."""

from operations.demo.office import LOGINS
from operations.demo.replay import open_home, populate

__all__ = ["LOGINS", "open_home", "populate"]
