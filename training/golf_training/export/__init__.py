"""Exported bots: the features and the network as one ONNX graph."""
