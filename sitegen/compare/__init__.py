"""Two datasets in, changes out."""
