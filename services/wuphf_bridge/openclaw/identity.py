"""The Ed25519 key by which a gateway knows this office. Its file is in the original's format."""

import base64
import hashlib
import json
import time
from pathlib import Path
from typing import Self

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from wuphf_config.files import kept_secret
from wuphf_domain.errors import Invalid

_SEED_BYTES = 32


class Identity:
    def __init__(self, key: Ed25519PrivateKey) -> None:
        self._key = key
        self._public = key.public_key().public_bytes_raw()
        self.public_key = _encoded(self._public)
        self.device_id = hashlib.sha256(self._public).hexdigest()

    @classmethod
    def kept_in(cls, path: Path) -> Self:
        """A file that cannot be read is never replaced, since a gateway may have approved its key."""
        try:
            stored = json.loads(kept_secret(path, cls(Ed25519PrivateKey.generate())._stored).lstrip("\ufeff"))
            pair = base64.urlsafe_b64decode(stored["privateKeyB64url"] + "==")
            return cls(Ed25519PrivateKey.from_private_bytes(pair[:_SEED_BYTES]))
        except OSError as error:
            raise Invalid(f"The device's key cannot be kept in {path}: {error.strerror}.") from None
        except (ValueError, LookupError, TypeError):
            raise Invalid(f"{path} holds no device key. Restore it, or delete it and pair anew.") from None

    def sign(self, text: str) -> str:
        return _encoded(self._key.sign(text.encode()))

    def _stored(self) -> str:
        return json.dumps(
            {
                "version": 1,
                "deviceId": self.device_id,
                "privateKeyB64url": _encoded(self._key.private_bytes_raw() + self._public),
                "createdAtMs": int(time.time() * 1000),
            }
        )


def _encoded(raw: bytes) -> str:
    return base64.urlsafe_b64encode(raw).decode().rstrip("=")
