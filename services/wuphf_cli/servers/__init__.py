"""Private copies of NATS, PostgreSQL and OpenSearch, for an office that runs without Docker."""
