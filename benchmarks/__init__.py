"""Speed and simulations. Each module runs with `python -m`."""
