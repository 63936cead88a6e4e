"""Searching settings with Ray Tune."""
