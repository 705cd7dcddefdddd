"""Knowledge: paths, writes, artifacts and passages."""
