"""The bot file: its format, its checks, and the ONNX graph inside it."""
