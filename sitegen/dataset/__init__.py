"""Records in, a dataset out: every record in its sheet and cell."""
