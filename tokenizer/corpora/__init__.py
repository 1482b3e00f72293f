"""Read a corpus, as running text or as word counts."""
