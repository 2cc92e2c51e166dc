"""The spaCy project: recipes, their steps, and the public datasets."""
