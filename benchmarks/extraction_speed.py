"""How a trained relation extractor's time and memory grow.

uv run --extra models python -m benchmarks.extraction_speed MODEL.zip

The model is one for scheme-relations, such as `benchmarks.relations` leaves.
"""

import sys
import time
from itertools import cycle, islice
from pathlib import Path

from benchmarks.measuring import measured
from benchmarks.relation_labels import framed, scheme_sides
from headworks.workspace.models import tagger_in

MACHINES = ("吊车", "塔吊", "浮吊", "驳船", "拖轮", "钻机", "泵车", "挂篮", "油泵", "焊机")
CROWDED = f"本方案|机械设备|现场配备{'、'.join(islice(cycle(MACHINES), 50))}。"


def seconds(model, texts):
    start = time.perf_counter()
    model.read_all(texts)
    return time.perf_counter() - start


if __name__ == "__main__":
    model = tagger_in(Path(sys.argv[1]))
    if sys.argv[2:]:
        (reading,) = model.read_all([CROWDED])
        print(f"{len(reading.tags)} entities and {len(reading.links)} relations in one sentence", file=sys.stderr)
        sys.exit()
    texts = list(dict.fromkeys(framed("scheme-relations", scheme_sides(None)[1])))[:200]
    # Numbered, so that none is read only once for all its copies.
    few, many = ([f"{text}{n}" for n, text in enumerate(texts * copies)] for copies in (1, 10))
    for name, (short, long) in {"sentences": (few, many), "one text": (["".join(few)], ["".join(many)])}.items():
        small, large = min(seconds(model, short) for _ in range(3)), seconds(model, long)
        print(f"{name}: {len(''.join(short)) / small:.0f} characters a second", end="; ")
        print(f"ten times as much takes {large / small:.1f} times as long")
    print(f"{measured(sys.executable, '-m', __spec__.name, sys.argv[1], 'crowded')[1]:.0f} MB")
