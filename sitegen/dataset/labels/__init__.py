"""What no log states."""
