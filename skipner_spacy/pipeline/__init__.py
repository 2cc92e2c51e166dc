"""The spaCy adapter: a `Doc` goes in, and annotations come out."""
