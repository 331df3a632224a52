"""The steps of the spaCy project; `project.yml` runs them."""
