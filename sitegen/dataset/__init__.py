"""The normalized dataset: duplicates, machines, campaigns, cells, comparison and export."""
