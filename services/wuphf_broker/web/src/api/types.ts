import type { components } from "./schema";

export type Schemas = components["schemas"];

export type Activity = Schemas["Activity"];
export type Channel = Schemas["Channel"];
export type Hit = Schemas["Hit"];
export type Member = Schemas["MemberAtWork"];
export type Message = Schemas["Message"];
export type WikiDocument = Schemas["Document"];
