import createClient from "openapi-fetch";
import createQueries from "openapi-react-query";
import { forgetToken, useSession } from "../session/session";
import { ApiError } from "./errors";
import type { paths } from "./schema";

/** Sends a request as the person who is signed in, and throws an `ApiError` unless it succeeds. */
export async function fetchSignedIn(request: Request): Promise<Response> {
  const { token } = useSession.getState();
  if (token) request.headers.set("Authorization", `Bearer ${token}`);
  const response = await fetch(request).catch(() => {
    throw ApiError.unreachable();
  });
  if (response.status === 401) forgetToken(token);
  if (!response.ok) throw await ApiError.from(response);
  return response;
}

export const api = createClient<paths>({ fetch: fetchSignedIn });

/** Cached reads, as in `useRead("get", "/api/tasks")`. */
export const { useQuery: useRead, queryOptions: readOptions } = createQueries(api);

/** The body of an answer. Failures were thrown already, which the client's types cannot know. */
export async function bodyOf<Body>(call: Promise<{ data?: Body }>): Promise<Body> {
  return (await call).data as Body;
}
