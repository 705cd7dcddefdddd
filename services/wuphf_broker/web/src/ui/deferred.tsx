import { useQuery } from "@tanstack/react-query";
import type { ComponentType } from "react";
import { Loading } from "./Notice";

/**
 * A component whose script is loaded when it is first shown. React's `lazy` would hold the fallback for 300 ms,
 * though the script comes from this machine in a tenth of that.
 */
export function deferred<Module, Name extends keyof Module>(load: () => Promise<Module>, name: Name) {
  // biome-ignore lint/correctness/noComponentHookFactories: called once for each component, as `lazy` is
  function Deferred(props: object) {
    const Loaded = useQuery({
      queryKey: ["script", name],
      queryFn: async () => (await load())[name] as ComponentType,
      gcTime: Infinity,
      // A browser remembers a failed import until the page is loaded again.
      retry: false,
      throwOnError: true,
    }).data;
    return Loaded ? <Loaded {...props} /> : <Loading />;
  }
  return Deferred as Module[Name];
}
