"""Scoring how well an essay is organized."""
