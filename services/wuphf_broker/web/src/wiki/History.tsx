import { History as HistoryIcon } from "lucide-react";
import { Link, useSearchParams } from "react-router";
import { api, useRead } from "../api/client";
import { isNotFound } from "../api/errors";
import type { Schemas } from "../api/types";
import { useAction } from "../api/useAction";
import { Actor } from "../office/Actor";
import { pageViewUrl } from "../routes";
import { Badge, Problem } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Confirm } from "../ui/Dialog";
import { Diff } from "../ui/Diff";
import { When } from "../ui/format";
import { List, Muted, Row, Stack } from "../ui/Layout";
import { Awaiting, Notice } from "../ui/Notice";
import { Column } from "../ui/Screen";
import { isEditable } from "./paths";

type Revision = Schemas["Revision"];

const MOST_REVISIONS = 200;

export function History({ path }: { path: string }) {
  const history = useRead("get", "/api/wiki/history", { params: { query: { path, limit: MOST_REVISIONS } } });
  const asked = useSearchParams()[0].get("commit");
  const [latest] = history.data?.revisions ?? [];
  if (!history.data && !isNotFound(history.error)) return <Awaiting query={history} />;
  if (!history.data || !latest) {
    return (
      <Notice icon={HistoryIcon} title="No history yet">
        <p>It begins when the page is first saved.</p>
      </Notice>
    );
  }
  const { revisions, has_more } = history.data;
  return (
    <Column>
      <List aria-label="Revisions">
        {revisions.map((revision, age) => (
          <li key={revision.commit}>
            <Stack>
              <Row justify="between">
                <Row>
                  <Link to={`${pageViewUrl(path, "history")}&commit=${revision.commit}`} replace>
                    {revision.subject}
                  </Link>
                  {!age && (
                    <Badge tone={revision.version ? "good" : "danger"}>
                      {revision.version ? "Current" : "Deleted"}
                    </Badge>
                  )}
                </Row>
                <Muted>
                  <Actor actor={revision.actor} /> · <When at={revision.time} />
                </Muted>
              </Row>
              {revision.commit === (asked ?? latest.commit) && (
                <>
                  <Change revision={revision} before={revisions[age + 1]} />
                  {isEditable(path) && revision.version && revision.version !== latest.version && (
                    <Revert path={path} version={revision.version} current={latest.version} />
                  )}
                </>
              )}
            </Stack>
          </li>
        ))}
        {has_more && (
          <li>
            <Muted>Older revisions are in the wiki’s git log.</Muted>
          </li>
        )}
      </List>
    </Column>
  );
}

function Change({ revision, before }: { revision: Revision; before: Revision | undefined }) {
  const query = { path: revision.path, old: before?.version ?? undefined, new: revision.commit };
  const change = useRead("get", "/api/wiki/diff", { params: { query } });
  if (!change.data) return <Problem error={change.error} />;
  const { diff, is_binary, is_cut_short } = change.data;
  if (!diff) return <Muted>{is_binary ? "This file is not text." : "Its text did not change."}</Muted>;
  return (
    <>
      <Diff text={diff} />
      {is_cut_short && <Muted>The rest is too long to show.</Muted>}
    </>
  );
}

function Revert({ path, version, current }: { path: string; version: string; current: string | null }) {
  const reverting = useAction(
    (_: void, headers) =>
      api.POST("/api/wiki/revert", {
        body: { path, version, expected_sha: current, commit_message: "" },
        headers,
      }),
    ["/api/wiki/"],
  );
  return (
    <Row>
      <Confirm
        title="Restore this version?"
        trigger={<Button>Restore this version</Button>}
        confirmLabel="Restore"
        action={reverting}
      >
        The page gets this text again, in a new commit. Later versions stay in its history.
      </Confirm>
    </Row>
  );
}
