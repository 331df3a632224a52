"""The components beside `csd`: segments, summaries, claims and topics."""
