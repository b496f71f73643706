"""Scorers that judge a job by its output text alone, so that pwsd's own idea of a site has no say."""
