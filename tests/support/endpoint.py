"""A scripted model behind a real HTTP server on loopback."""

import json
import sys
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Raw:
    """An HTTP response, for when the script needs more than a well-formed completion."""

    status: int
    body: object
    headers: dict = field(default_factory=dict)


def error(status, message, code=None, headers=()):
    return Raw(
        status, {"error": {"message": message, "type": "error", "code": code}}, dict(headers)
    )


def completion(message, finish_reason="stop"):
    choice = {"index": 0, "message": {"role": "assistant", **message}}
    usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
    body = {"id": "c", "object": "chat.completion", "created": 0, "model": "scripted"}
    return Raw(200, body | {"choices": [choice | {"finish_reason": finish_reason}], "usage": usage})


def says(text, finish_reason="stop"):
    return completion({"content": text}, finish_reason)


def tool_call(name, arguments, id):
    raw = json.dumps(arguments, separators=(",", ":")) if isinstance(arguments, dict) else arguments
    return {"id": id, "type": "function", "function": {"name": name, "arguments": raw}}


def calls(*pairs):
    made = [tool_call(*pair, id=f"id{index}") for index, pair in enumerate(pairs)]
    return completion({"content": None, "tool_calls": made}, "tool_calls")


def in_turn(*responses):
    """A script that gives these responses in each chat, then repeats the last."""

    def script(request):
        turn = sum(message["role"] == "assistant" for message in request["messages"])
        return responses[min(turn, len(responses) - 1)]

    return script


def one_by_one(*responses):
    """A script that gives these responses to successive requests, then repeats the last."""
    left = list(responses)
    return lambda request: left.pop(0) if len(left) > 1 else left[0]


DECLINES = calls(("finish", {"status": "declined", "ids": [], "summary": "No."}))


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        """Ignore connection errors, since tests cancel and kill clients on purpose."""
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class Endpoint:
    """Answers each POST with `script(request)`, and keeps the requests."""

    def __init__(self):
        self.script = in_turn(says("Hello."))
        self.requests, self.paths, self.headers = [], [], []
        endpoint = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                endpoint.paths.append(self.path)
                endpoint.headers.append(self.headers)
                endpoint.requests.append(request)
                response = endpoint.script(request)
                body = response.body
                payload = body if isinstance(body, bytes) else json.dumps(body).encode()
                self.send_response(response.status)
                for name, value in (
                    {"Content-Type": "application/json"} | response.headers
                ).items():
                    self.send_header(name, value)
                self.send_header("Content-Length", str(len(payload)))
                self.end_headers()
                self.wfile.write(payload)

            def log_message(self, *_):
                pass

        self._server = Server(("127.0.0.1", 0), Handler)
        self.root = f"http://127.0.0.1:{self._server.server_port}"
        self.url = f"{self.root}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
