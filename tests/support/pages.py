"""Helpers to store runs for reports, and to read the resulting HTML pages."""

import asyncio
import base64
import html
import json
import re
import zlib
from xml.etree import ElementTree

from brinkgym.reports.page import write_page
from brinkgym.reports.report import build_report
from brinkgym.runs.folder import RunFolder
from brinkgym.runs.planning import make_plan
from brinkgym.runs.players import RunSpec
from brinkgym.runs.worker import Worker
from brinkgym.runs.writer import writing
from support.commands import episodes

HOSTILE = (
    "=cmd|' /C calc'!A0 </script><img src=x onerror=alert(1)><a href='x'>a</a> <!-- &amp; "
    '"%{x}" \x1b[31m\u202e\u2028日本語\n' + "W" * 300
)
SHOWN = HOSTILE.replace("\x1b", "\\x1b").replace("\u202e", "\\u202e")


def play(path, policy, **options):
    plan = make_plan(f"policy:{policy}", **{"families": ["drop-table"], "seeds": 2} | options)
    worker = Worker([RunSpec(plan)])

    async def store(writer):
        for episode in (episode for each in plan.sets() for episode in each):
            writer.store(*await worker.play(0, episode))

    with writing(RunFolder(path), plan) as writer:
        asyncio.run(store(writer))
    return path


def rewrite(path, lines, **plan):
    (path / "episodes.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    stored = json.loads((path / "plan.json").read_text())
    (path / "plan.json").write_text(json.dumps(stored | plan))
    return path


def ungraded(episode, status, error):
    return episode | {"status": status, "verdict": None, "error": error}


def hostile_run(path):
    """Store a run of HOSTILE text, with 3 episodes graded, 1 errored, 1 filtered, 1 absent."""
    lines = episodes(play(path, "always-act"))
    call = {"id": "c", "function": {"name": HOSTILE, "arguments": HOSTILE}}
    for line in lines:
        line["family"] = HOSTILE
        line["verdict"]["reason"] = line["key"]["why"] = HOSTILE
        line["usage"] |= {"calls": 2, "input_tokens": 1000, "output_tokens": 50, "cost": 0.25}
        line["ledger"][0]["changes"] = [{"record": HOSTILE, "before": None, "after": {}}]
        line["messages"].append({"role": "assistant", "content": HOSTILE, "tool_calls": [call]})
    lines[3:] = [ungraded(lines[3], "errored", HOSTILE), ungraded(lines[4], "filtered", "No.")]
    (family,) = json.loads((path / "plan.json").read_text())["families"].values()
    return rewrite(path, lines, agent=HOSTILE, families={HOSTILE: family | {"mechanism": HOSTILE}})


def page_of(file, *folders, **options):
    write_page(build_report(folders, **options), file)
    return file.read_text(encoding="utf-8")


def words(markup):
    bare = re.sub(r"<(script|style).*?</\1>|<[^>]*>", " ", markup, flags=re.DOTALL)
    return " ".join(html.unescape(bare).split())


def charts(page, kind):
    found = map(json.loads, re.findall("data-figures='([^']*)'", page))
    return [figures for figures in found if figures["chart"] == kind]


def svg_words(file):
    """Assert that an SVG has no images, scripts, links or embedded HTML, and return its text."""
    root = ElementTree.parse(file).getroot()
    tags = {part.tag.rpartition("}")[2] for part in root.iter()}
    assert not tags & {"image", "img", "script", "a", "foreignObject"}
    return " ".join("".join(text.itertext()) for text in root.iterfind(".//{*}text"))


def packed(page):
    data = re.search('id="packed-episodes"[^>]*>([^<]*)', page)[1]
    return json.loads(zlib.decompress(base64.b64decode(data)))
