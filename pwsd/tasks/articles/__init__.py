"""English articles: restoring and correcting them."""
