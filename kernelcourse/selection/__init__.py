"""Held-out data, cross-validation and grid search. They name no model."""
