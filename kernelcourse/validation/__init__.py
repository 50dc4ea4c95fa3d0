"""Checks of data, parameters and arithmetic, and the errors that say what to do."""
