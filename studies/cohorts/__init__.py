"""The rows of a study. Their facts come from the scoring engine's timeline, and nowhere else."""
