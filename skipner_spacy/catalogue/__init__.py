"""Linking mentions to the names of a user's catalogue, with no training."""
