"""A trained tagger, run by ONNX Runtime with no torch. Its file is a zip of ONNX and JSON, and holds no code."""

import io
import json
import zipfile
from collections.abc import Sequence

import numpy as np
import onnxruntime

from headworks.learning.decoding import NetworkTagger, Scores
from headworks.learning.windows import Cutter, Window, padded

NETWORK, TOKENIZER, DECODER = "model.onnx", "tokenizer.json", "decoder.json"


def load_tagger(content: bytes) -> NetworkTagger:
    with zipfile.ZipFile(io.BytesIO(content)) as files:
        decoder, tokenizer = json.loads(files.read(DECODER)), files.read(TOKENIZER).decode()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 3
        session = onnxruntime.InferenceSession(files.read(NETWORK), options, providers=["CPUExecutionProvider"])
    # An ablated network has no use for some inputs, and its export drops them.
    wanted = [own.name for own in session.get_inputs()]

    def score(windows: Sequence[Window]) -> Scores:
        inputs = padded(windows)
        scores: Scores = session.run(None, {name: inputs[name] for name in wanted})[0]
        return scores

    transitions = None if decoder["transitions"] is None else np.array(decoder["transitions"], np.float32)
    return NetworkTagger(
        Cutter(tokenizer, decoder["language"], decoder["window"]), decoder["marks"], transitions, score
    )
