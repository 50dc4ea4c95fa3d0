"""What every form of the course shares: Markdown, numbering, and the layout of an exercise."""
