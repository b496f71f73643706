"""From UTF-8 bytes to tokens and sentences."""
