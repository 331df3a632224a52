"""The experiments of the paper's sections 4, 5 and 7, and its open ends."""
