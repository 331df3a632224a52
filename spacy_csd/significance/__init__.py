"""Content Significance Distributions: arrays in, arrays out."""
