"""What pwsd asks of the operating system: whole files, their access, and memory."""
