"""Time every job through every interface, beside the peers."""
