"""Topic models, and how complex a text is in their terms (Solovyev et al., 2023)."""
