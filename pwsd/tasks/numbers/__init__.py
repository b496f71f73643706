"""Number senses, and numbers as they are spoken."""
