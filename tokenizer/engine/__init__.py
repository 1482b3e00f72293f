"""Run a Spec. `tokenizer.py` is the way in, and `models/merging.py` is the BPE loop."""
