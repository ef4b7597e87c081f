"""The output of benchmarks other than llama-bench. Each has one reader, and one row in `known.py`."""
