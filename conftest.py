"""Doctests import every module, and some need the train extra."""

from importlib.util import find_spec

_NEED_THE_EXTRA = ("crf", "decoding", "export", "network", "runs", "runtime", "training", "windows")
collect_ignore = [] if find_spec("torch") else [f"src/headworks/learning/{name}.py" for name in _NEED_THE_EXTRA]
