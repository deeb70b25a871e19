"""How any card does on any rows, as figures, tables and sentences."""
