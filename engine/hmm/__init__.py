"""Batched Gaussian-mixture HMMs, on arrays only."""
