"""What the methods that match line drawings share: ink, descriptors and manifolds."""
