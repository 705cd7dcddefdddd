"""What is made of search hits: cited answers, context packs, and measures of recall."""
