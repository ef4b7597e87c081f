"""Find, fetch and open the input."""
