"""Turn one word into tokens: BPE, WordPiece, Unigram or WordLevel. Start reading at `merging.py`."""
