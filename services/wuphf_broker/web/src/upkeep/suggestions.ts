import { api, bodyOf } from "../api/client";
import type { Schemas } from "../api/types";

export type Suggestion = Schemas["Suggestion"];

export function suggest(body: Schemas["UpkeepWish"], signal?: AbortSignal) {
  return bodyOf(api.POST("/api/wiki/suggest", { body, signal }));
}
