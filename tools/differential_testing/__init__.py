"""Compares onnxcheck with onnx and ONNX Runtime on generated nodes. See tests/README.md."""
