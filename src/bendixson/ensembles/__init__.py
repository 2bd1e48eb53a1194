"""Many orbits: basins, sweeps, uncertain payoffs, and the executors that run them."""
