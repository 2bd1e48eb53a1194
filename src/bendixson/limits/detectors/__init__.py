"""Detectors. Each takes a `Watch` and yields a `Finding` for the orbits whose limit it can tell."""
