"""The measures as Altair charts, with a module for each tab of the Statistics page."""
