"""A Python client for an office's HTTP API."""

from wuphf_client.client import OfficeClient

__all__ = ["OfficeClient"]
