"""Measuring scores against the labels that people gave."""
