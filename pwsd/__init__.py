"""Learn from raw text which word fits its context, and apply that to text."""
