"""What the checks and the benchmark share."""
