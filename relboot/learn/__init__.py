"""Learns rules and a fallback scorer for a relation from a few seeds and an indexed corpus."""
