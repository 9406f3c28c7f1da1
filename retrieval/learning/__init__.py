"""What the trained methods share: features, streams, classifiers and the training loop."""
