"""Training and evaluating the sister components."""
