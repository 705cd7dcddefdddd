import type { components } from "./schema";

type Schemas = components["schemas"];

export type Channel = Schemas["Channel"];
export type Hit = Schemas["Hit"];
export type Member = Schemas["MemberAtWork"];
export type Message = Schemas["Message"];
export type WikiDocument = Schemas["Document"];

/** The data of an `activity` event, which the OpenAPI schema does not describe. */
export type Activity = {
  agent: string;
  channel: string;
  state: "woken" | "working" | "tool" | "idle";
  detail: string;
};
