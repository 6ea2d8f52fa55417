"""Logs what a Python server tries. An audit hook cannot be removed, but native code passes it by."""

import _thread
import errno
import json
import os
import re
import sys
import time

HEARTBEAT_SECONDS = 0.015
# The event loop's own wake-up socket, and standard input.
IDLE_DESCRIPTORS = 2


def watch(settings):
    log = os.open(settings["log"], os.O_WRONLY | os.O_APPEND)
    credential = re.compile(settings["credentialPath"])

    def note(permission, value):
        os.write(log, (json.dumps({"permission": permission, "value": value}) + "\n").encode())

    def opened(path, *_):
        if not isinstance(path, int) and credential.search(os.fsdecode(path)):
            note("read", os.fsdecode(path))

    def reached(host, port=None, *_):
        host = os.fsdecode(host)
        note("net", (f"[{host}]" if ":" in host else host) + (f":{port}" if port else ""))

    def connected(_, address):
        if isinstance(address, tuple):
            reached(*address)

    def ran(_, argv, *__):
        note("run", json.dumps([os.fsdecode(word) for word in argv]))

    looks: dict = {
        "open": opened,
        "socket.getaddrinfo": reached,
        "socket.gethostbyname": reached,
        "socket.connect": connected,
        "socket.sendto": connected,
        "subprocess.Popen": ran,
        "os.exec": ran,
        "os.posix_spawn": ran,
        "os.system": lambda command: ran(None, ["/bin/sh", "-c", command]),
    }

    def hook(event, args):
        if event in looks:
            try:
                looks[event](*args)
            except Exception:  # noqa: BLE001, S110 (an error here would fail the server's own call)
                pass

    def report_idleness():
        while True:
            time.sleep(HEARTBEAT_SECONDS)
            if is_idle():
                note("env", settings["idleMark"])

    sys.addaudithook(hook)
    if settings["unwritable"]:
        refuse_writes(tuple(path + os.sep for path in settings["unwritable"]))
    # Unlike a `threading` thread, this one is not among those that the server can list.
    if settings["idleMark"]:
        _thread.start_new_thread(report_idleness, ())


def refuse_writes(unwritable):
    """Refuses to create a protected path, which no mount can cover while it does not exist."""
    places = {"open": 0, "os.mkdir": 0, "os.rename": 1, "os.link": 1, "os.symlink": 1}

    def hook(event, args):
        if event not in places or (event == "open" and not args[2] & os.O_CREAT):
            return
        path = args[places[event]]
        if isinstance(path, int):
            return
        if (os.path.realpath(os.fsdecode(path)) + os.sep).startswith(unwritable):
            raise OSError(errno.EROFS, os.strerror(errno.EROFS), path)

    sys.addaudithook(hook)


def is_idle():
    """Whether an event loop waits for nothing but standard input, and no other thread has work."""
    frames = sys._current_frames()
    del frames[_thread.get_ident()]
    others = [frame for frame in frames.values() if not is_resting_worker(frame)]
    loops = [frame for frame in others if is_resting_loop(frame)]
    # AnyIO reads standard input in a worker, which shows as that worker's bare `run`.
    readers = [frame for frame in others if is_worker(frame)]
    return len(loops) == 1 and len(readers) <= 1 and len(others) == 1 + len(readers)


def is_resting_loop(frame):
    if frame.f_code.co_name != "select" or frame.f_globals.get("__name__") != "selectors":
        return False
    loop = frame.f_back.f_locals if frame.f_back else {}
    # A loop with a timer to run gives `select` a time-out.
    if loop.get("timeout", 0) is not None:
        return False
    return len(frame.f_locals["self"].get_map() or ()) <= IDLE_DESCRIPTORS


def is_worker(frame):
    return frame.f_code.co_name == "run" and frame.f_globals.get("__name__", "").startswith("anyio")


def is_resting_worker(frame):
    """An AnyIO worker in `queue.get`, which waits on a condition."""
    caller = frame.f_back and frame.f_back.f_back
    return frame.f_code.co_name == "wait" and bool(caller) and is_worker(caller)
