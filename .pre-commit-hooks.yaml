# onnxcheck uses all cores itself, so one run takes all the files. `--` lets a file's name start with a dash.
- id: onnxcheck
  name: onnxcheck
  description: Check ONNX models, with a program that is built from this repository
  language: python
  entry: onnxcheck check
  args: [--]
  files: (?i)\.onnx$
  require_serial: true

- id: onnxcheck-system
  name: onnxcheck
  description: Check ONNX models, with the program on PATH
  language: system
  entry: onnxcheck check
  args: [--]
  files: (?i)\.onnx$
  require_serial: true
