"""Text into runs. Only here may a `Run` change."""
