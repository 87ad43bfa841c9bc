"""Opening the parts of a saved model: ONNX graphs and arrays. Neither ever runs code."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load, save

from draftbot.core.files.seals import seal_path
from draftbot.core.files.storage import check_seal, damaged

if TYPE_CHECKING:
    from onnxruntime import InferenceSession


def session_of(graph: bytes) -> "InferenceSession":
    import onnxruntime  # noqa: PLC0415 (start-up time, where no model runs)

    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    # One pick is too small to share out, and idle worker threads spin.
    options.intra_op_num_threads = 1
    # A plan of its memory holds for one shape of the inputs, and hardly two calls have the same.
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


def read_arrays(path: Path) -> dict[str, NDArray[Any]]:
    check_seal(path, "Copy the model again.")
    try:
        return load(path.read_bytes())
    except (OSError, SafetensorError) as error:
        raise damaged(path, f"missing or damaged ({error})", "Copy the model again.") from error


def write_arrays(path: Path, arrays: Mapping[str, NDArray[Any]]) -> None:
    seal_path(path).unlink(missing_ok=True)
    path.write_bytes(save({name: np.ascontiguousarray(array) for name, array in arrays.items()}))


def open_graph(path: Path) -> "InferenceSession":
    remedy = "Copy or train the model again."
    check_seal(path, remedy)
    try:
        return session_of(path.read_bytes())
    except Exception as error:  # onnxruntime's errors share no narrower base
        raise damaged(path, "missing or damaged", remedy) from error
