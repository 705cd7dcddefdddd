"""The rules by which a session of an OpenClaw gateway is a member."""
