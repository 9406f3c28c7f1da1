"""Errors, the model cache, the device and privacy."""
