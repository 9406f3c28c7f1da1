"""Scene files, query pictures, cameras and the renderer."""
