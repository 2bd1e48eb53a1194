"""Where an orbit ends up: one detector a file."""
