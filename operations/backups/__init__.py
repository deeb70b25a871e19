"""A whole installation in one file, which either database can write and either can restore."""
