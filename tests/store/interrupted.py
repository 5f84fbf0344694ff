"""Run the command line, and meet an accident just before a file takes its place.

python interrupted.py ACCIDENT NAME COUNT ARGUMENTS...: it happens at the COUNT-th file whose
path holds NAME.
"""

import json
import os
import resource
import signal
import sys

import psutil

from aftertaste.cli import main

ACCIDENTS = {
    "kill": lambda: os.kill(os.getpid(), signal.SIGKILL),
    "ctrl-c": lambda: os.killpg(0, signal.SIGINT),
    "full-disk": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    "pause": sys.stdin.read,
}


def watch(event, arguments):
    global remaining
    if event == "os.rename" and name in str(arguments[1]):
        remaining -= 1
        if remaining == 0:
            print(json.dumps([child.pid for child in psutil.Process().children()]), flush=True)
            ACCIDENTS[accident]()


accident, name, remaining = sys.argv.pop(1), sys.argv.pop(1), int(sys.argv.pop(1))
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts without it
sys.addaudithook(watch)
main()
