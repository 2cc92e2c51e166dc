"""The taggers, on arrays: they predict, train, explain and save."""
