"""The lines around the results: commands, errors, and what verbose output says of memory."""
