"""Removing personal data from conversations."""
