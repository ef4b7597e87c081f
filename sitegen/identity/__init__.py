"""What counts as the same model, run, hardware and settings."""
