"""Plots in Matplotlib. Each takes a result and axes, and `views` lists them."""
