"""Beam transforms and jobs, readers and writers, and the command line."""
