"""A against B: pairs of results, their figures, and the sentences that say them. `assets/js/core` does the same."""
