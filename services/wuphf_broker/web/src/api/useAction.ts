import { useMutation, useQueryClient } from "@tanstack/react-query";
import { nanoid } from "nanoid";
import { type Route, refreshRoutes } from "./cache";

export type Once = { "Idempotency-Key": string };

export type Action<Input, Result = unknown> = {
  run: (input: Input, onDone?: (result: Result) => void) => void;
  isPending: boolean;
  isSuccess: boolean;
  error: Error | null;
  result: Result | undefined;
};

/**
 * A change that the person asks for. `send` must pass `headers` on, so that a retry takes effect once.
 * The action is pending until the routes that it `changes` have been read again.
 */
export function useAction<Input = void, Result = unknown>(
  send: (input: Input, headers: Once) => Promise<Result>,
  changes: readonly Route[] = [],
): Action<Input, Result> {
  const cache = useQueryClient();
  const { mutate, isPending, isSuccess, error, data } = useMutation({
    mutationFn: ({ input, key }: { input: Input; key: string }) => send(input, { "Idempotency-Key": key }),
    onSettled: () => refreshRoutes(cache, changes),
  });
  return {
    run: (input, onDone) => mutate({ input, key: nanoid() }, { onSuccess: (result) => onDone?.(result) }),
    isPending,
    isSuccess,
    error,
    result: data,
  };
}
