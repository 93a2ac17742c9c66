"""Cited answers from the documents of canals, sluices, levees and bridges."""

import os

__version__ = "0.1.0"

# ONNX Runtime reads this when it is imported. Otherwise it looks up an outside host and writes a device id.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
