"""Types each line and a tab into a real shell, and prints the line as the shell completed it.

Usage: press_tab.py bash|zsh|fish SETUP_COMMAND LINE...
"""

import os
import pty
import re
import select
import sys

# Each binds Ctrl-T to print the line between marks and to clear it.
SHELLS = {
    "bash": (
        ["bash", "--norc"],
        r"""bind -x '"\C-t": printf "<%s%s%s>" "<" "$READLINE_LINE" ">"; READLINE_LINE='""",
    ),
    "zsh": (
        ["zsh", "-f"],
        r"""s() { printf "<%s%s%s>" "<" "$BUFFER" ">"; BUFFER= }; zle -N s; bindkey -e '^T' s""",
    ),
    "fish": (
        ["fish", "--no-config"],
        r"""bind \ct 'printf "<%s%s%s>" "<" (commandline) ">"; commandline ""'""",
    ),
}
command, binding = SHELLS[sys.argv[1]]
child, terminal = pty.fork()
if child == 0:
    os.execvpe(command[0], command, {**os.environ, "TERM": "xterm", "HOME": os.getcwd()})


def answer_to(keys: str) -> str:
    os.write(terminal, keys.encode())
    shown = b""
    while not (found := re.search(b"<<(.*)>>", shown)):
        if not select.select([terminal], [], [], 20)[0]:
            raise SystemExit(f"no answer to {keys!r}: {shown!r}")
        shown += os.read(terminal, 1 << 16)
    return found[1].decode()


answer_to(f"{sys.argv[2]}; {binding}; printf '<%s>' '<>'\n")
for line in sys.argv[3:]:
    print(answer_to(f"{line}\t\x14").rstrip())
os.close(terminal)
os.waitpid(child, 0)
