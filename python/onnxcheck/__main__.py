"""`python -m onnxcheck` is the command line."""

import signal
import sys

from . import _library

if __name__ == "__main__":
    # Python's own handler would wait until the library returns.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_library.main(["onnxcheck", *sys.argv[1:]]))
