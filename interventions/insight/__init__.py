"""What explains a score: its course, its issues, its peers, and who may cross a threshold."""
