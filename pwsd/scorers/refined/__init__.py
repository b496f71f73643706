"""The default scorer: learned weights on top of the counts."""
