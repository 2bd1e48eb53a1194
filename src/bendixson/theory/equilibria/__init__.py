"""Nash equilibria: one file for each method, and `nash`, which chooses among them."""
