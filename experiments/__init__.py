"""Labelled datasets, SHREC's files and its measures."""
