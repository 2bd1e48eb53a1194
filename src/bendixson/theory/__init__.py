"""Answers without simulating: certificates, equilibria and welfare."""
