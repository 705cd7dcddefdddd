"""Fills Postgres and OpenSearch from the stream and from git. It wakes no one and sends nothing out."""
