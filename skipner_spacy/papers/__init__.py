"""The experiments of the two papers on a recipe's data. See `docs/papers.md`."""
