"""A trained network as int8 ONNX, packed with all that `runtime` needs."""

import io
import json
import logging
import warnings
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from onnxruntime.quantization import quantize_dynamic

from headworks.learning.runtime import DECODER, NETWORK, TOKENIZER
from headworks.learning.training import Trainer
from headworks.learning.windows import INPUTS, Window, padded


def _quantised(trainer: Trainer) -> bytes:
    network = trainer.network.cpu().eval()
    # With padding, so that the trace keeps the mask.
    sample = padded([Window(0, (1, 2, 3, 4, 5), (1, 2, 3)), Window(0, (1, 2, 3), (1,))])
    axes = {name: {0: "rows", 1: "pieces" if name in INPUTS[:2] else "units"} for name in (*INPUTS, "scores")}
    with TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        exact, small = Path(folder, "exact.onnx"), Path(folder, "small.onnx")
        inputs = tuple(map(torch.from_numpy, sample.values()))
        # The newer exporter fixes an LSTM's length at the sample's.
        torch.onnx.export(
            network, inputs, exact, input_names=list(INPUTS), output_names=["scores"], dynamic_axes=axes, dynamo=False
        )
        logging.disable(logging.WARNING)
        try:
            quantize_dynamic(exact, small, ["MatMul", "Gather"], per_channel=True)
        finally:
            logging.disable(logging.NOTSET)
        return small.read_bytes()


def export(trainer: Trainer) -> bytes:
    transitions, packed = trainer.transitions, io.BytesIO()
    decoder = {"language": trainer.cutter.language, "window": trainer.network.window, "marks": trainer.marks}
    decoder["transitions"] = None if transitions is None else transitions.tolist()
    with zipfile.ZipFile(packed, "w") as files:
        contents: dict[str, bytes | str] = {
            NETWORK: _quantised(trainer),
            TOKENIZER: trainer.network.tokenizer,
            DECODER: json.dumps(decoder),
        }
        for name, content in contents.items():
            files.writestr(zipfile.ZipInfo(name), content)
    return packed.getvalue()
