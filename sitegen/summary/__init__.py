"""The best speed of each model, and of each machine: for `sitegen summary` and for the site."""
