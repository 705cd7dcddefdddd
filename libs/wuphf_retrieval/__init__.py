"""Search: the keyword index, the embedding model, and how their finds are gathered."""
