"""One folder for each domain and one file for each family. Files that begin with _ are shared."""
