"""Get files from paths, zips or Hugging Face, and find the text and the JSON in them."""
