"""A trained model, run by ONNX Runtime with no torch. Its file is a zip of ONNX and JSON, and holds no code."""

import io
import json
import zipfile
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import onnxruntime

from headworks.learning.decoding import NetworkTagger
from headworks.learning.linking import LINKER_INPUTS, Linker
from headworks.learning.viterbi import Scores
from headworks.learning.windows import Cutter, padded

NETWORK, LINKER, TOKENIZER, DECODER = "model.onnx", "linker.onnx", "tokenizer.json", "decoder.json"


def _runner(content: bytes) -> Callable[[Mapping[str, Any]], Scores]:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    # Two networks take turns, and one that waits must leave the cores to the other.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    # Without VNNI, a processor's quick int8 products overflow, and a model then finds nothing.
    options.add_session_config_entry("session.x64quantprecision", "1")
    session = onnxruntime.InferenceSession(content, options, providers=["CPUExecutionProvider"])
    # An ablated network has no use for some inputs, and its export drops them.
    wanted = [own.name for own in session.get_inputs()]
    return lambda inputs: session.run(None, {name: inputs[name] for name in wanted})[0]


def load_tagger(content: bytes) -> NetworkTagger:
    with zipfile.ZipFile(io.BytesIO(content)) as files:
        decoder, tokenizer = json.loads(files.read(DECODER)), files.read(TOKENIZER).decode()
        score, marks, linker = _runner(files.read(NETWORK)), decoder["marks"], None
        if LINKER in files.namelist():
            link = _runner(files.read(LINKER))
            linker = Linker(decoder["relations"], lambda *own: link(dict(zip(LINKER_INPUTS, own, strict=True))))
    transitions = None if decoder["transitions"] is None else np.array(decoder["transitions"], np.float32)
    cutter = Cutter(tokenizer, decoder["language"], decoder["window"])
    return NetworkTagger(cutter, marks, transitions, lambda windows: score(padded(windows)), linker)
