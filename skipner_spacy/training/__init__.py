"""Training on labelled files: holding data out, scoring and tuning."""
