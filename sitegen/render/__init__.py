"""Dataset in, the files of a site out."""
