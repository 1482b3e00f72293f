"""A reader for each published format. `formats/reading.py` lists them."""
