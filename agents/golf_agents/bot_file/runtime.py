"""Opens a model in onnxruntime. Nothing else imports that library."""

import os
from typing import Any


def open_session(model: bytes) -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # It is read when the library loads.
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # The model is too small to gain from more, and one survives a fork.
    options.log_severity_level = 4  # Its errors are raised, so it need not print them too.
    options.add_session_config_entry("session.load_model_format", "ONNX")
    return onnxruntime.InferenceSession(
        model, options, providers=["CPUExecutionProvider"], enable_fallback=False
    )
