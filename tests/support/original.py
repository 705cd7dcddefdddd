"""A home as the original WUPHF leaves one, written from a description of its files."""

import json


def at(minute):
    return f"2026-03-02T09:{minute:02}:00.123456789Z"


def said(number, sender, content, channel="general", **more):
    row = {"id": f"msg-{number}", "from": sender, "channel": channel, "content": content}
    return row | {"timestamp": at(number), "tagged": None} | more


STATE = {
    "members": [
        {"slug": "ceo", "name": "CEO", "role": "Leads", "expertise": ["strategy"]},
        {"slug": "pm", "name": "Product", "personality": "Terse", "provider": {}},
        {"slug": "fe_dev", "name": "Frontend"},
    ],
    "channels": [
        {"slug": "general", "name": "general", "members": ["ceo", "pm", "fe_dev"]},
        {"slug": "launch", "name": "Launch", "members": ["pm", "fe_dev"], "disabled": ["fe_dev"]},
        {"slug": "human__pm", "type": "dm", "members": ["human", "pm"]},
    ],
    "messages": [
        said(1, "you", "@pm when do we ship the zeppelin?", tagged=["pm"]),
        said(2, "pm", "On Friday.", reply_to="msg-1", reactions=[{"emoji": "🎉", "from": "human"}]),
        said(3, "human:ana", "Grüße, 東京!", reply_to="msg-2"),
        said(4, "you", "/pause"),
        said(5, "you", "/task new Do it twice"),
        said(6, "you", "Remember this: the door code is on the fridge"),
        said(7, "human", "Between us", "human__pm"),
        said(8, "system", "@ceo the report is due", "launch", tagged=["ceo"], kind="automation"),
    ],
    "tasks": [
        {"id": "task-1", "title": "Write the notes", "owner": "pm", "status": "in_progress"}
        | {"channel": "launch", "created_by": "ceo", "created_at": at(10), "worktree_branch": "wuphf-1"},
        {"id": "task-2", "title": "Ship", "owner": "fe_dev", "status": "blocked", "depends_on": ["task-1"]}
        | {"channel": "launch", "created_at": at(11)},
        {"id": "task-3", "title": "Pick a name", "owner": "pm", "status": "done", "thread_id": "msg-2"}
        | {"created_by": "ceo", "created_at": at(12), "completed_at": at(13)},
        {"id": "task-4", "title": "Price it", "status": "open", "created_at": at(14)},
    ],
    "requests": [
        {"id": "request-1", "kind": "choice", "status": "pending", "from": "pm", "channel": "launch"}
        | {"question": "Which colour?", "recommended_id": "b"}
        | {"options": [{"id": "a", "label": "Red"}, {"id": "b", "label": "Blue"}]},
        {"id": "request-2", "kind": "approval", "status": "answered", "from": "pm", "question": "Go?"},
    ],
    "policies": [
        {"id": "policy-1", "rule": "Never ship on Fridays.", "active": True},
        {"id": "policy-2", "rule": "Shout.", "active": False},
    ],
}


def leave(home, state=STATE, name="broker-state.json"):
    (file := home / "team" / name).parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(state if isinstance(state, bytes) else json.dumps(state).encode())
    return file
