"""Run students' notebooks, confined and under limits."""
