"""Runs a command on a pseudo-terminal, joined to this process's pipes, and says whether its settings came back."""

import fcntl
import os
import select
import struct
import subprocess
import sys
import termios

ours, theirs = os.openpty()
fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 30, 100, 0, 0))
before = termios.tcgetattr(theirs)
child = subprocess.Popen(sys.argv[1:], stdin=theirs, stdout=theirs, stderr=theirs)
sources = [0, ours]
while (ready := select.select(sources, [], [], 0.05)[0]) or child.poll() is None:
    for source in ready:
        data = os.read(source, 65536)
        if data:
            os.write(1 if source == ours else ours, data)
        else:
            sources.remove(source)
            child.terminate()
print(f"exit {child.returncode}, restored {termios.tcgetattr(theirs) == before}")
