"""Learn merges from a corpus the way a given course does. Start reading at `trainer.py`."""
