"""Sites as columns, and the one language of slots and features."""
