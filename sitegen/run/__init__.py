"""`sitegen run`: the only code that executes what a configuration names."""
