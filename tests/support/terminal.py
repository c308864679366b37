"""Runs a command on a terminal of a given width, and prints what appeared there.

Usage: terminal.py COLUMNS COMMAND...
"""

import os
import pty
import sys
import termios
from contextlib import suppress

child, terminal = pty.fork()
if child == 0:
    termios.tcsetwinsize(0, (50, int(sys.argv[1])))
    os.execvp(sys.argv[2], sys.argv[2:])
shown = b""
with suppress(OSError):  # Linux ends a terminal with EIO
    while chunk := os.read(terminal, 1 << 16):
        shown += chunk
sys.stdout.buffer.write(shown.replace(b"\r\n", b"\n"))
sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
