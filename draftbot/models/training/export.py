"""Turning a torch network into an ONNX graph."""

import logging
import warnings
from collections.abc import Sequence
from typing import Any

import onnx
import torch
from torch import Tensor, nn


def onnx_graph(
    network: nn.Module,
    example: tuple[Tensor, ...],
    names: Sequence[str],
    dynamic: Sequence[dict[int, str]],
) -> onnx.ModelProto:
    """For a network that takes `*inputs` and gives one tensor of logits."""
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            network.eval(),
            example,
            input_names=names,
            output_names=["logits"],
            dynamic_shapes=(tuple(dynamic),),
            opset_version=18,
            verbose=False,
        )
    assert program is not None
    return _without_provenance(program.model_proto)


def _without_provenance(model: onnx.ModelProto) -> onnx.ModelProto:
    """The exporter records stack traces, which hold paths of the machine that trained."""
    graph = model.graph
    parts: tuple[Any, ...] = (
        model,
        graph,
        *graph.node,
        *graph.input,
        *graph.output,
        *graph.value_info,
        *graph.initializer,
    )
    for part in parts:
        part.ClearField("metadata_props")
        part.ClearField("doc_string")
    return model
