"""What runs in a process of its own to open a workbook. None of it may import Django."""
