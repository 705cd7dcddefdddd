import type { components } from "./schema";

type Schemas = components["schemas"];

export type Channel = Schemas["Channel"];
export type Hit = Schemas["Hit"];
export type Member = Schemas["M"];
export type Message = Schemas["Message"];
export type WikiDocument = Schemas["Document"];
export type Activity = {
  agent: string;
  channel: string;
  state: "woken" | "working" | "tool" | "idle";
  detail: string;
};
export type WikiChange = { commit_sha: string; author: string; paths: string[] };
