"""Tables of tokens and merges, the measures taken from them, and their charts."""
