"""How search decides: what is indexed, what a question asks for, and which passage comes first."""
