"""Sessions of an OpenClaw gateway, as members."""

from wuphf_bridge.openclaw.transport import OpenClaw

TRANSPORT = OpenClaw
