"""Keep dependencies from reporting usage, without touching the user's own settings."""

import os
import sys


def silence_telemetry() -> None:
    """Call before importing OpenVINO, NNCF, transformers or ultralytics."""
    # OpenVINO reports its own import. Both it and NNCF use a stub when this module is missing.
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
