"""Turns readable text into ONNX models and holds onnxcheck to what a case expects. See tests/README.md."""

from .model_text import parse_model, write_model
from .proto import ROOT, onnx
from .scanner import CaseError

__all__ = ["ROOT", "CaseError", "onnx", "parse_model", "write_model"]
