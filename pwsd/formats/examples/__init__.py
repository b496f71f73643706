"""Files of tagged examples."""
