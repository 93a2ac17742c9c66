"""A trained network as int8 ONNX, packed with all that `runtime` needs."""

import io
import json
import logging
import warnings
import zipfile
from collections.abc import Mapping
from pathlib import Path

import torch
from onnxruntime.quantization import quantize_dynamic

from headworks.files.scratch import scratch_folder
from headworks.learning.linking import LINKER_INPUTS
from headworks.learning.runtime import DECODER, LINKER, NETWORK, TOKENIZER
from headworks.learning.training import Trainer
from headworks.learning.windows import INPUTS, Window, padded


def _traced(network: torch.nn.Module, sample: Mapping[str, torch.Tensor], axes: Mapping[str, dict[int, str]]) -> bytes:
    file, inputs = io.BytesIO(), tuple(sample.values())
    with warnings.catch_warnings(action="ignore"):
        # The newer exporter fixes an LSTM's length at the sample's.
        torch.onnx.export(
            network.cpu().eval(),
            inputs,
            file,  # type: ignore[arg-type]
            input_names=list(sample),
            output_names=["scores"],
            dynamic_axes=axes,
            dynamo=False,
        )
    return file.getvalue()


def _network(trainer: Trainer) -> bytes:
    # With padding, so that the trace keeps the mask.
    sample = padded([Window(0, (1, 2, 3, 4, 5), (1, 2, 3)), Window(0, (1, 2, 3), (1,))])
    axes = {name: {0: "rows", 1: "pieces" if name in INPUTS[:2] else "units"} for name in (*INPUTS, "scores")}
    with scratch_folder() as folder:
        exact, small = Path(folder, "exact.onnx"), Path(folder, "small.onnx")
        exact.write_bytes(_traced(trainer.network, {name: torch.from_numpy(own) for name, own in sample.items()}, axes))
        logging.disable(logging.WARNING)
        try:
            quantize_dynamic(exact, small, ["MatMul", "Gather"], per_channel=True)
        finally:
            logging.disable(logging.NOTSET)
        return small.read_bytes()


def _linker(trainer: Trainer) -> bytes:
    """It is small, and stays in float32."""
    entities = torch.tensor([[0, 0, 0], [1, 2, 0], [4, 4, 0]])
    sample = torch.zeros(5, trainer.network.features.out_features), entities, torch.arange(2)
    axes = {name: {0: name} for name in LINKER_INPUTS} | {"scores": {0: "heads", 1: "entities"}}
    return _traced(trainer.network.linker, dict(zip(LINKER_INPUTS, sample, strict=True)), axes)


def export(trainer: Trainer) -> bytes:
    transitions, packed = trainer.transitions, io.BytesIO()
    decoder = {
        "language": trainer.cutter.language,
        "window": trainer.network.window,
        "marks": trainer.marks,
        "transitions": None if transitions is None else transitions.tolist(),
        "relations": trainer.relations,
    }
    contents = {
        NETWORK: _network(trainer),
        TOKENIZER: trainer.network.tokenizer.encode(),
        DECODER: json.dumps(decoder).encode(),
    }
    contents |= {LINKER: _linker(trainer)} if trainer.relations else {}
    with zipfile.ZipFile(packed, "w") as files:
        for name, content in contents.items():
            files.writestr(zipfile.ZipInfo(name), content)
    return packed.getvalue()
