"""Kernels, their algebra, their Gram matrices, and the functions Σ βᵢ k(xᵢ, ·)."""
