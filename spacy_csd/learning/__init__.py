"""The small network behind the default segments and summaries."""
