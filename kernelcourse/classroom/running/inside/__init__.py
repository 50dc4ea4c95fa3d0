"""What runs in a student's process. It is loaded from a zip that has none of the mathematics."""
