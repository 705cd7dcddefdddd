"""Search: the projection in OpenSearch, and the queries that are put to it."""
