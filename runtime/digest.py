"""Short names for long descriptions, as keys of what is cached."""

import hashlib


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(list(parts)).encode()).hexdigest()[:16]
