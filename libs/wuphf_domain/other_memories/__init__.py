"""Nex and GBrain, which can take the wiki's place as what agents remember with."""
