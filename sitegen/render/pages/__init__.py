"""The pages of models and machines, which people find by a search and read without a script."""
