"""What tools/differential runs, under the Python that has the peers."""

import os
import sys

from .command import main

try:
    status = main()
    sys.stdout.flush()
except BrokenPipeError:
    os._exit(1)  # a normal exit would flush again
sys.exit(status)
