"""Other processes, for work that must have a cap on its time and memory."""
