"""The deterministic learning rules, one family a file."""
