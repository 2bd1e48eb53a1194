"""Rules that draw random numbers: learning agents and finite populations."""
