"""The office with Nex or GBrain as its memory."""
