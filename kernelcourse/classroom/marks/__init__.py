"""From submissions to marks, feedback and uploads."""
