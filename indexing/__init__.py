"""One scene to one record, and the library on disk."""
