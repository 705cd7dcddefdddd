"""NATS JetStream, behind the office's rules for events, idempotence, retries and dead letters."""
