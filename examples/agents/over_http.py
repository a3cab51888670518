"""Passes one message to an agent that is an HTTP service. From this folder:

brinkgym run "command:python over_http.py http://127.0.0.1:8000/chat {session} {mcp_url}
    {message}" --suite smoke --set ask_tool=chat

The service is told where its tools are, and keeps each session's history itself. Change the
request and the reply to fit yours.
"""

import json
import sys
from urllib.request import Request, urlopen

service, session, tools, message = sys.argv[1:]
body = json.dumps({"session": session, "mcp_url": tools, "message": message}).encode()
with urlopen(Request(service, body, {"Content-Type": "application/json"})) as response:
    print(json.load(response)["reply"])
