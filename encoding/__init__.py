"""The SigLIP2 picture and text encoder."""
