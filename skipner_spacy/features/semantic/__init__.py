"""The columns and templates that come from WordNet (Bergamaschi et al.)."""
