"""The files in a home that say what the office is to be: `config.json`, and packs."""
