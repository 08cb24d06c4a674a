"""One module a scenario. Each has `options`, which declares its flags, and `run`."""
