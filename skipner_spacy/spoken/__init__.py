"""Numbers, dates and spelling as people say them, in both directions."""
