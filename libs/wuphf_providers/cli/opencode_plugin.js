// Loaded into `opencode run`, to print the events that it keeps to itself. See opencode_events.py.

const tell = (event) => process.stdout.write(`${JSON.stringify(event)}\n`);
const forever = () => new Promise(() => {});

export const Office = async ({ client }) => {
  let steps = 0;
  let refusal = {};

  // OpenCode's own event for a retry has neither the status nor the headers.
  const plainFetch = globalThis.fetch;
  globalThis.fetch = Object.assign(async (resource, options) => {
    refusal = {};
    // Bun gives up on a request after five minutes, and one of the office's tools may take thirty.
    const response = await plainFetch(resource, { ...options, timeout: false });
    if (!response.ok) {
      refusal = { statusCode: response.status, responseHeaders: Object.fromEntries(response.headers) };
    }
    return response;
  }, plainFetch);

  return {
    event: async ({ event: { type, properties } }) => {
      if (type === "message.part.delta") {
        tell({ type: "alive" });
      } else if (type === "message.part.updated" && properties.part.type === "step-finish") {
        steps += 1;
      } else if (type === "session.status" && properties.status.type === "retry") {
        const { attempt, message } = properties.status;
        tell({ type: "retry", attempt, data: { message, ...refusal } });
      } else if (type === "session.error" && properties.error) {
        // For a model that it does not know, its own event says only "Unexpected server error".
        tell({ type: "error", error: properties.error });
      }
    },
    // It runs before each request to the model. One that is held back here is never sent.
    "chat.params": async () => {
      const { data: servers } = await client.mcp.status();
      if (Object.values(servers).some((server) => server.status !== "connected")) {
        tell({ type: "no_tools" });
        await forever();
      }
      if (steps >= Number(process.env.OFFICE_MAX_STEPS)) {
        tell({ type: "held" });
        await forever();
      }
      tell({ type: "request" });
    },
  };
};
