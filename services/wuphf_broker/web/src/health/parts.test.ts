import { expect, test } from "vitest";
import { SERVERS, SERVICES, stateOf } from "./parts";

function those(state: string, ...down: string[]): string[] {
  const reasons = Object.fromEntries(down.map((name) => [name, "No answer."]));
  return [...SERVERS, ...SERVICES].filter((part) => stateOf(part, reasons).is === state).map(({ id }) => id);
}

test("a worker's silence is its service's", () => {
  expect(those("down", "lessons", "vectors")).toEqual(["projector", "synthesizer"]);
});

test("a service that was not asked is not called up", () => {
  expect(those("unknown", "postgres")).toEqual(["extractor", "synthesizer", "skill-scanner"]);
  expect(those("up", "broker")).toEqual([]);
});

test("services are not blamed for NATS", () => {
  expect(those("down", "nats", "projector", "linter")).toEqual(["nats"]);
  expect(those("up", "nats", "projector", "linter")).toEqual(["postgres", "opensearch", "broker"]);
});
