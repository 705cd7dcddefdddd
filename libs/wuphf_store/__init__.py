"""The projection in Postgres: rows that can be dropped and filled again from the stream and from git."""
