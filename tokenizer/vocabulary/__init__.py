"""Facts about single tokens and merges, and searches among them. Nothing here needs pandas."""
