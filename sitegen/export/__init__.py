"""A dataset as JSON, CSV and Markdown."""
