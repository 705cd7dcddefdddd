import type { Member } from "../api/types";

export type ProviderKind = NonNullable<Member["provider"]["kind"]>;

const NAMES: Record<ProviderKind, string> = {
  "claude-code": "Claude Code",
  codex: "Codex",
  opencode: "OpenCode",
  anthropic: "Anthropic API",
  ollama: "Ollama",
  "openclaw-http": "OpenClaw",
  "hermes-agent": "Hermes Agent",
  none: "No model",
};

export const PROVIDERS = Object.entries(NAMES);
