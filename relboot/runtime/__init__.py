"""Matching: integer arrays in, facts out."""
