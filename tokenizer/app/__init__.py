"""The Streamlit host. `shell.py` draws what every page has around it."""
