"""`fogbench play`: a person plays in a browser."""
