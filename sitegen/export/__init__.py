"""A dataset as JSON, CSV, Markdown and DataFrames."""
