"""A model's folder: its manifest, its checks and its migration."""
