"""Game files: one module for each format."""
