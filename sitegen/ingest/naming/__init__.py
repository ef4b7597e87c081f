"""The names of models and backends, from labels and from what a log prints."""
