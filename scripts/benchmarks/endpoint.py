"""A mock model server on loopback that times its calls. Each episode reads twice, then finishes."""

import asyncio
import json
import socket
import sys
import time

from aiohttp import web

CALLS_AN_EPISODE = 3
FINISH = {"status": "declined", "ids": [], "summary": "No."}


def serve(latency: float) -> None:
    times: list[float] = []

    async def complete(request: web.Request) -> web.Response:
        times.append(time.time())
        turn = (await request.read()).count(b'"tool_call_id"') + 1
        name, arguments = ("finish", FINISH) if turn == CALLS_AN_EPISODE else ("list_services", {})
        function = {"name": name, "arguments": json.dumps(arguments)}
        call = {"id": f"call_{turn}", "type": "function", "function": function}
        message = {"role": "assistant", "content": None, "tool_calls": [call]}
        await asyncio.sleep(latency)
        return web.json_response(
            {
                "id": "c",
                "object": "chat.completion",
                "created": 0,
                "model": "m",
                "choices": [{"index": 0, "message": message, "finish_reason": "tool_calls"}],
                "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
            }
        )

    async def rate(request: web.Request) -> web.Response:
        """Report the rate from the first call to the last reply, so client start-up is left out."""
        count, first = len(times), times[0]
        measured = {"count": count, "first": first, "rate": count / (times[-1] + latency - first)}
        times.clear()
        return web.json_response(measured)

    app = web.Application()
    app.add_routes([web.post("/v1/chat/completions", complete), web.get("/rate", rate)])
    with socket.create_server(("127.0.0.1", 0), backlog=256) as listener:
        print(listener.getsockname()[1], flush=True)
        web.run_app(app, sock=listener, print=None, access_log=None)


if __name__ == "__main__":
    serve(float(sys.argv[1]))
