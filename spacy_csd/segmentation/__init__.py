"""Where a text changes its topic."""
