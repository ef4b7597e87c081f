"""Bytes into text, and text into what may be published."""
