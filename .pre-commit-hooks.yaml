# onnxcheck uses all cores itself, so one run takes all the files. `--` lets a file's name start with a dash.
# The hooks always run, since a data file can have any name and pre-commit lists no file that is deleted.
- id: onnxcheck
  name: onnxcheck
  description: Check ONNX models, with a program that is built from this repository
  language: python
  entry: python -I -m onnxcheck.hook
  args: [--]
  files: (?i)\.onnx$
  always_run: true
  require_serial: true

- id: onnxcheck-system
  name: onnxcheck
  description: Check ONNX models, with the program on PATH
  language: script
  entry: python/onnxcheck/hook.py
  args: [--]
  files: (?i)\.onnx$
  always_run: true
  require_serial: true

- id: onnxcheck-python
  name: onnxcheck
  description: Check ONNX models, with the package that is installed in the Python on PATH
  language: system
  entry: python -m onnxcheck.hook
  args: [--]
  files: (?i)\.onnx$
  always_run: true
  require_serial: true
