"""The forms in which the book goes out: the site, notebooks, the PDF and a course folder."""
