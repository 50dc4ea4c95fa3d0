"""The models, one a file. Each opens with its mathematics."""
