"""Bytes in, records out, with no I/O."""
