"""What every other package uses: arrays, hashing, kernels, word keys, files and caches."""
