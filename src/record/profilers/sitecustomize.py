"""Profiles the Python program that imports this at its start, into this file's directory.

PTUI_RECORD says what to record. The environment is then put back, so children run as usual.
"""
import atexit
import os
import sys

HERE = os.path.dirname(__file__)
FRAMES = 64


def profile_calls(path: str) -> None:
    import cProfile

    profiler = cProfile.Profile()
    pid = os.getpid()

    def finish() -> None:
        profiler.disable()
        if os.getpid() == pid:
            profiler.dump_stats(path + ".pstats")

    atexit.register(finish)
    profiler.enable()


def functions_in(file: str) -> "dict[int, str]":
    """tracemalloc keeps only files and lines."""
    import dis

    try:
        with open(file, "rb") as source:
            codes = [compile(source.read(), file, "exec")]
    except (OSError, SyntaxError, ValueError):
        return {}
    names = {}
    for code in codes:
        lines = {line for _, line in dis.findlinestarts(code) if line}
        if len(lines) > 1:  # the def itself runs outside
            lines.discard(code.co_firstlineno)
        if not code.co_name.startswith("<"):
            names.update(dict.fromkeys(lines, code.co_name))
        codes.extend(inner for inner in code.co_consts if hasattr(inner, "co_code"))
    return names


def write_folded(path: str, snapshot: "tracemalloc.Snapshot") -> None:
    names: "dict[str, dict[int, str]]" = {}
    with open(path + ".folded", "w", encoding="utf-8", errors="replace") as out:
        for entry in snapshot.statistics("traceback"):
            if any(frame.filename == __file__ for frame in entry.traceback):
                continue
            frames = ["[truncated]"] if len(entry.traceback) >= FRAMES else []
            for frame in entry.traceback:
                if frame.filename not in names:
                    names[frame.filename] = functions_in(frame.filename)
                name = names[frame.filename].get(frame.lineno, "<module>")
                text = f"{name} ({frame.filename}:{frame.lineno})"
                if frames[-1:] != [text]:  # a comprehension is no recursion
                    frames.append(text)
            print(";".join(frames), entry.size, file=out)


def profile_peak(path: str) -> None:
    import _thread
    import time
    import tracemalloc

    pid = os.getpid()
    lock = _thread.allocate_lock()
    snapshot = None
    level = 0

    def look(growth: float) -> None:
        nonlocal snapshot, level
        if tracemalloc.get_traced_memory()[0] > level * growth:
            snapshot = None
            level = tracemalloc.get_traced_memory()[0]
            snapshot = tracemalloc.take_snapshot()

    def follow() -> None:
        while True:
            time.sleep(0.005)
            with lock:
                look(1.1)

    def finish() -> None:
        if os.getpid() == pid and lock.acquire():
            look(1)
            tracemalloc.stop()
            if snapshot:
                write_folded(path, snapshot)

    atexit.register(finish)
    tracemalloc.start(FRAMES)
    _thread.start_new_thread(follow, ())


def start() -> None:
    kind = os.environ.pop("PTUI_RECORD", "")
    sys.path[:] = [entry for entry in sys.path if entry != HERE]
    rest = [entry for entry in os.environ.pop("PYTHONPATH", "").split(os.pathsep) if entry != HERE]
    if rest:
        os.environ["PYTHONPATH"] = os.pathsep.join(rest)
    own = sys.modules.pop(__name__)
    try:
        __import__(__name__)  # the one that this has hidden
    except ImportError:
        sys.modules[__name__] = own
    (profile_peak if kind == "heap" else profile_calls)(os.path.join(HERE, str(os.getpid())))


start()
