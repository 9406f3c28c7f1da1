"""The public verbs, the command line and the demo."""
