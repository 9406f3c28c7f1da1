"""Queries, ranking and explanation."""
