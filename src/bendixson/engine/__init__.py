"""Compiled code that knows no game: numbers, steppers, observers and threads."""
