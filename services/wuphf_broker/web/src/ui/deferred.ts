import { type ComponentType, lazy } from "react";

/** A component whose script is loaded when it is first shown. */
export function deferred<Module, Name extends keyof Module>(load: () => Promise<Module>, name: Name) {
  return lazy(async () => ({ default: (await load())[name] as ComponentType })) as Module[Name];
}
