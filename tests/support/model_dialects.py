"""A step as each API sends it. Every request counts 100 tokens in and 7 out."""

import json
import time
import uuid

from tests.support.model_steps import Drip, Use


def offered(request):
    """The tools of a request in any dialect, by name. Those in a namespace carry its name."""
    tools = list(request.get("tools") or [])
    for item in request.get("input", []):
        tools += item["tools"] if item.get("type") == "additional_tools" else []
    found = {}
    for tool in tools:
        if tool.get("type") == "namespace":
            found |= {inner["name"]: inner | {"namespace": tool["name"]} for inner in tool["tools"]}
        else:
            found[tool.get("function", tool).get("name") or tool["type"]] = tool
    return found


def completion(step, request):
    message = (
        {"tool_calls": [_function_call(step, request)]} if isinstance(step, Use) else {"content": step.text}
    )
    choice = {"index": 0, "message": {"role": "assistant", **message}, "finish_reason": _finish_reason(step)}
    return _chat_head(request, "chat.completion") | {"choices": [choice], "usage": _CHAT_USAGE}


def completion_chunks(step, request):
    head = _chat_head(request, "chat.completion.chunk")
    if isinstance(step, Use):
        deltas = [{"tool_calls": [{"index": 0, **_function_call(step, request)}]}]
    else:
        deltas = ({"content": piece} for piece in _paced(step))
    for delta in deltas:
        yield head | {"choices": [{"index": 0, "delta": {"role": "assistant", **delta}}]}
    yield head | {"choices": [{"index": 0, "delta": {}, "finish_reason": _finish_reason(step)}]}
    yield head | {"choices": [], "usage": _CHAT_USAGE}


def message(step, request):
    if isinstance(step, Use):
        block = {
            "type": "tool_use",
            "id": _id("toolu"),
            "name": _name(step, request),
            "input": step.arguments,
        }
        reason = "tool_use"
    else:
        block, reason = {"type": "text", "text": step.text}, "max_tokens" if step.is_cut_short else "end_turn"
    return {
        "id": _id("msg"),
        "type": "message",
        "role": "assistant",
        "model": request["model"],
        "content": [block],
        "stop_reason": reason,
        "usage": {"input_tokens": 100, "output_tokens": 7},
    }


def message_events(step, request):
    whole = message(step, request)
    if isinstance(step, Use):
        block = whole["content"][0] | {"input": {}}
        deltas = [{"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}]
    else:
        block = {"type": "text", "text": ""}
        deltas = ({"type": "text_delta", "text": piece} for piece in _paced(step))
    begun = {"content": [], "stop_reason": None, "usage": {"input_tokens": 100, "output_tokens": 1}}
    yield {"type": "message_start", "message": whole | begun}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    for delta in deltas:
        yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {
        "type": "message_delta",
        "delta": {"stop_reason": whole["stop_reason"]},
        "usage": {"output_tokens": 7},
    }
    yield {"type": "message_stop"}


def response_events(step, request):
    response = {"id": _id("resp"), "object": "response", "created_at": 1, "model": request["model"]}
    yield {"type": "response.created", "response": response}
    if isinstance(step, Use):
        item = _response_call(step, request)
    else:
        item = {"type": "message", "id": _id("msg"), "role": "assistant", "content": []}
        yield {"type": "response.output_item.added", "output_index": 0, "item": item}
        for piece in _paced(step):
            yield {"type": "response.output_text.delta", "item_id": item["id"], "delta": piece}
        item = item | {"content": [{"type": "output_text", "text": step.text}]}
    yield {"type": "response.output_item.done", "output_index": 0, "item": item}
    usage = {"input_tokens": 100, "output_tokens": 7, "total_tokens": 107}
    yield {"type": "response.completed", "response": response | {"usage": usage}}


_CHAT_USAGE = {"prompt_tokens": 100, "completion_tokens": 7, "total_tokens": 107}


def _chat_head(request, kind):
    return {"id": _id("chat"), "object": kind, "created": 1, "model": request["model"]}


def _finish_reason(step):
    return "tool_calls" if isinstance(step, Use) else "length" if step.is_cut_short else "stop"


def _function_call(step, request):
    function = {"name": _name(step, request), "arguments": json.dumps(step.arguments)}
    return {"id": _id("call"), "type": "function", "function": function}


def _response_call(step, request):
    """A tool that takes free text, as some of Codex's own do, is scripted with `freeform=`."""
    name = _name(step, request)
    call = {"id": _id("fc"), "call_id": _id("call"), "name": name}
    if namespace := offered(request).get(name, {}).get("namespace"):
        call["namespace"] = namespace
    if "freeform" in step.arguments:
        return call | {"type": "custom_tool_call", "input": step.arguments["freeform"]}
    return call | {"type": "function_call", "arguments": json.dumps(step.arguments)}


def _name(step, request):
    prefixed = (f"__{step.tool}", f"office_{step.tool}")
    tools = offered(request)
    return step.tool if step.tool in tools else next((n for n in tools if n.endswith(prefixed)), step.tool)


def _paced(step):
    for piece in step.pieces:
        yield piece
        if isinstance(step, Drip):
            time.sleep(step.pause)
            if step.until:
                step.until.wait()


def _id(kind):
    return f"{kind}_{uuid.uuid4().hex}"
