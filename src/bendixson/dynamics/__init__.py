"""Learning rules and the orbits that they make."""
