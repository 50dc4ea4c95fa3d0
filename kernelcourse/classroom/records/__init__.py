"""What an assignment's folder stores, and the files that users hand us."""
