"""One reader per output format of llama-bench. Each turns its text into `Row`s and does no I/O."""
