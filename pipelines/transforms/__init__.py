"""The jobs as transforms for users' own pipelines."""
