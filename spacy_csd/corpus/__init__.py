"""Reading tables of essays."""
