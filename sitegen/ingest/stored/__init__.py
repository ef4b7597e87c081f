"""Readers for what sitegen itself stored: exported datasets, and the files of `sitegen run`."""
