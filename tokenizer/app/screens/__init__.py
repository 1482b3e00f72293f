"""What each page shows. The files in `pages/` only put these in order."""
