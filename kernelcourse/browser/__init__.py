"""Python in a reader's browser, and the zips that carry the package there and elsewhere."""
