"""What was read and what could not be told apart, as text for the owner."""
