"""What runtime.py needs to ask real runtimes.

A worker is a process that holds one runtime. It reads questions and writes replies, a line of JSON each:

    question  serial; path, or model in base64; level; for a run, feeder or tensors; for the web, data_files
              or: serial, registry
    reply     serial; stage, message, has_run; placement, the log's lines on it; spent, if it wants a restart
              or: serial, registry
    events    "loaded", before a run; "died", if it crashed and has restarted by itself

The Python workers run under each runtime's own Python, so they keep to Python 3.9 and import only `serving` of ours.
"""
