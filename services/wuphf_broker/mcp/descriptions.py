"""Tools as a model is shown them. Run as a program, it prints a client's, for `wuphf mcp` to list."""

import json
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from wuphf_broker.mcp.tool import Tool
from wuphf_broker.mcp.tools import CLIENT_TOOLS


class _Lean(GenerateJsonSchema):
    """Without what costs tokens and tells a model nothing."""

    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])


def described(tool: type[Tool]) -> dict[str, Any]:
    schema = tool.model_json_schema(schema_generator=_Lean)
    del schema["title"]
    # Not every provider follows a reference.
    for name, inner in schema.pop("$defs", {}).items():
        del inner["title"]
        schema = json.loads(
            json.dumps(schema).replace(json.dumps({"$ref": f"#/$defs/{name}"}), json.dumps(inner))
        )
    hints = {"annotations": {"readOnlyHint": True}} if tool.ONLY_READS else {}
    return {"name": tool.NAME, "description": schema.pop("description"), "inputSchema": schema, **hints}


if __name__ == "__main__":
    print(json.dumps({"tools": [described(tool) for tool in CLIENT_TOOLS.values()]}))
