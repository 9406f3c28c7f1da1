"""Classes, occurrence distributions, the scene semantic tree and scene graphs."""
