"""`python -m operations.child MODULE ...` runs a module, and stops it when its parent is gone.

The parent holds the other end of standard input, which closes even if the parent is killed.
"""

import os
import runpy
import signal
import sys
import threading


def _stop_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
