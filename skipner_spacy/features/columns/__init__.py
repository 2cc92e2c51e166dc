"""Columns: what the model can read of each word or token."""
