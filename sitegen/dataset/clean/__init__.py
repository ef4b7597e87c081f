"""Records made fit to compare: copies merged, models named alike, added fields sorted and private values hidden."""
