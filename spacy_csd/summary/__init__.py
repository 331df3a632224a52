"""Which sentences to keep as a summary."""
