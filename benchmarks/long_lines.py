"""Time on one very long line, of many shapes, in each place where a document has text.

uv run python -m benchmarks.long_lines

Its sentences are nearly as long as the limit allows.
Four times the length should take about four times as long, and would take 16 if it were quadratic.
"""

import signal
import sys
import tempfile
import time
import traceback
from pathlib import Path

from headworks import examples
from headworks.documents.reading import open_document
from headworks.messages import HeadworksError
from headworks.workspace import Workspace, carbon
from headworks.workspace.models import Models
from headworks.workspace.routing import extract

SENTENCE, SHORT, LONG, PATIENCE = 9_000, 9_000, 36_000, 20
SHAPES = ["1", "1,", "1.", "1+", "一", "渠", " ", "a", "a ", "Aa ", "(", "（1）", "、", "，", "。", "应", "的", "³"]
SHAPES += [
    "K1+100、",
    "不应小于1m，",
    "甲河渡槽",
    "厚0.5m",
    "吊车2台",
    "位于",
    "死亡3人以上或",
    "shall be 1 m and ",
    "表1",
]
PLACES = {
    "manual, overview": ("manual", "# 甲管理处\n\n## 1 工程概况\n\n位于{}\n\n|风险事件|桩号|\n|-|-|\n|渗漏|K1+000|"),
    "manual, passage": ("manual", "# 甲管理处\n\n风险事件：渗漏\n\n抢险措施：{}"),
    "manual, work": ("manual", "# 甲管理处\n\n|风险事件|建筑物名称|桩号|风险量值|\n|-|-|-|-|\n|渗漏|{0}|{0}|{0}|"),
    "manual, event": ("manual", "# 甲管理处\n\n|风险事件|桩号|风险因子|控制措施|\n|-|-|-|-|\n|{0}|K1+000|{0}|{0}|"),
    "heading": (None, "# {0}\n\n表1 {0}\n\n|{0}|名称|\n|-|-|\n|1|2|"),
    "response plan": (
        "response-plan",
        "# 甲防汛应急预案\n\n## 1 适用范围\n\n{0}\n\n## 4 应急响应\n\n### 4.1 Ⅰ级响应\n\n{0}",
    ),
    "standard": (
        "standard",
        "1.0.1 底板{0}应大于1m。\n\n1.0.2 厚度应符合表1的规定。\n\n表1 厚度\n\n|级别|厚度|\n|-|-|\n|{0}|{0}|",
    ),
    "scheme": ("scheme", "# 甲桥施工方案\n\n## 1 工程概况\n\n采用顶推{0}\n\n## 2 机械设备\n\n{0}\n\n## 3 风险\n\n{0}"),
    "scheme, table": ("scheme", "# 甲桥施工方案\n\n采用顶推。\n\n|设备名称|规格|数量|\n|-|-|-|\n|{0}|{0}|{0}|"),
    "report": ("review", "消力池底板{0}厚1m。\n\n|项目|数值|\n|-|-|\n|{0}|{0}|"),
    "bill": ("carbon", "|名称|规格|单位|数量|\n|-|-|-|-|\n|{0}|{0}|t|1|\n|钢筋|1|{0}|{0}|"),
}


class TooSlowError(BaseException):
    pass


def give_up(_, frame):
    own = [step for step in traceback.extract_stack(frame) if "src" in step.filename][-2:]
    raise TooSlowError(" ".join(f"{step.filename.rpartition('headworks/')[2]}:{step.lineno}" for step in own))


def seconds(workspace, folder, place, shape, length):
    (kind, template), path = PLACES[place], Path(folder, "a.md")
    sentence = shape * (SENTENCE // len(shape))
    path.write_text(template.format("。".join([sentence] * (length // SENTENCE))), encoding="utf-8")
    signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE)
    start = time.process_time()
    try:
        if kind in ("review", "carbon"):
            (workspace.review if kind == "review" else carbon)(path)
        else:
            extract(open_document(path)[0], "", kind, Models())
    except HeadworksError:
        pass
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return time.process_time() - start


def main(*places):
    signal.signal(signal.SIGVTALRM, give_up)
    with tempfile.TemporaryDirectory() as folder, Workspace(Path(folder, "store")) as workspace:
        workspace.ingest(examples.documents("zh"))
        for place in places or PLACES:
            seconds(workspace, folder, place, "1", 10)
            timings = []
            for shape in SHAPES:
                try:
                    short, long = (seconds(workspace, folder, place, shape, length) for length in (SHORT, LONG))
                    timings.append((long, long / max(short, 0.004), shape))
                except TooSlowError as error:
                    print(f"{place}: {shape!r} was given up at {error}", flush=True)
            steepest = max((own for own in timings if own[0] > 0.2), key=lambda own: own[1], default=max(timings))
            print(f"{place}: at most {max(timings)[0]:.2f} s; the steepest, {steepest[2]!r}, {steepest[1]:.0f} times")


if __name__ == "__main__":
    main(*sys.argv[1:])
