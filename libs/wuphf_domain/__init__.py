"""The rules of the office and the wiki. Pure: no clock, file, network or `await`."""
