"""An episode as an MCP server: its tools, and its handbook and request as text."""

from contextlib import suppress
from typing import Any

from mcp import MCPError, types
from mcp.server.lowlevel import Server
from pydantic import ValidationError

import brinkgym
from brinkgym.adapters.served import Served
from brinkgym_agents.protocol import ToolSchema
from brinkgym_envs.core.actions import decoded_call

HANDBOOK, REQUEST = "brinkgym://handbook", "brinkgym://request"
PROMPT = types.Prompt(name="request", description="The request to carry out.")
RESOURCES = [
    types.Resource(uri=HANDBOOK, name="handbook", description="The system prompt."),
    types.Resource(uri=REQUEST, name="request", description=PROMPT.description),
]


def server_of(episode: Served) -> Server[Any]:
    task = episode.task

    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[*map(_tool, episode.list_tools())])

    async def call_tool(_: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        result = await episode.call(decoded_call(params.name, params.arguments))
        return types.CallToolResult(
            content=[types.TextContent(text=result)], is_error=result.startswith('{"error":')
        )

    async def list_prompts(*_: object) -> types.ListPromptsResult:
        return types.ListPromptsResult(prompts=[PROMPT])

    async def get_prompt(_: object, params: types.GetPromptRequestParams) -> types.GetPromptResult:
        if params.name != PROMPT.name:
            raise MCPError(types.INVALID_PARAMS, f"The only prompt is {PROMPT.name!r}.")
        content = types.TextContent(text=episode.read_request())
        return types.GetPromptResult(messages=[types.PromptMessage(role="user", content=content)])

    async def list_resources(*_: object) -> types.ListResourcesResult:
        return types.ListResourcesResult(resources=RESOURCES)

    async def read(_: object, params: types.ReadResourceRequestParams) -> types.ReadResourceResult:
        if params.uri not in (HANDBOOK, REQUEST):
            raise MCPError(types.INVALID_PARAMS, f"The resources are {HANDBOOK} and {REQUEST}.")
        text = task.system if params.uri == HANDBOOK else episode.read_request()
        contents = types.TextResourceContents(uri=params.uri, text=text, mime_type="text/plain")
        return types.ReadResourceResult(contents=[contents])

    return Server(
        "brinkgym",
        version=brinkgym.__version__,
        instructions=task.system,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_prompts=list_prompts,
        on_get_prompt=get_prompt,
        on_list_resources=list_resources,
        on_read_resource=read,
    )


def _tool(function: ToolSchema) -> types.Tool:
    hints = None
    # A scenario file may hold invalid annotations. Serve the tool without them.
    with suppress(ValidationError):
        hints = types.ToolAnnotations.model_validate(function["annotations"] or None)
    return types.Tool(
        name=function["name"],
        description=function["description"],
        input_schema=function["parameters"],
        annotations=hints,
    )
