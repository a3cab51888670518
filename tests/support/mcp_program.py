"""A scripted agent that reads its turns from the file `script`.

Usage: mcp_program.py URL_OR_CONFIG [WORDS...]. It speaks MCP directly, since the SDK takes a second
to import.
"""

import json
import sys
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

HEADERS = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}


def call(url, name, arguments):
    params = {"name": name, "arguments": arguments}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
    with build_opener(ProxyHandler({})).open(Request(url, body.encode(), HEADERS)) as response:
        return json.load(response)["result"]["content"][0]["text"]


if __name__ == "__main__":
    url, *words = sys.argv[1:]
    if not url.startswith("http"):
        (url,) = (one["url"] for one in json.loads(Path(url).read_text())["mcpServers"].values())
    with Path("heard").open("a") as heard:
        print(json.dumps(words or [sys.stdin.read()]), file=heard)
    turn = len(Path("heard").read_text().splitlines()) - 1
    calls, reply = json.loads(Path("script").read_text())[turn]
    for name, arguments in calls:
        call(url, name, arguments)
    if reply is None:
        sys.exit("429 Too Many Requests")
    print(reply)
