subdir('onnxcheck')
