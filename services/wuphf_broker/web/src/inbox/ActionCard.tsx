import { Link } from "react-router";
import { api } from "../api/client";
import { useAction } from "../api/useAction";
import { channelUrl, threadUrl } from "../routes";
import { Callout, Problem } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Muted, Row } from "../ui/Layout";
import { RemarkDialog } from "../ui/RemarkDialog";
import { ActionPreview } from "./ActionPreview";
import styles from "./ActionPreview.module.css";
import { ACTION_ROUTES, about, approveAction, isWaiting, type OutsideAction, rejectAction } from "./actions";
import { EditAction } from "./EditAction";

export function ActionCard({ action }: { action: OutsideAction }) {
  const { channel, thread_id, status } = action;
  return (
    <>
      <h2>{action.title}</h2>
      <Muted>
        {action.id}, version {action.version}, asked in{" "}
        <Link to={thread_id ? threadUrl(channel, thread_id) : channelUrl(channel)}>#{channel}</Link>
      </Muted>
      {action.why && <p className={styles.text}>{action.why}</p>}
      {action.trust === "outsider" && (
        <Callout tone="warning">
          A guest, a bridged chat or a trigger led to this. You did not ask for it.
        </Callout>
      )}
      <ActionPreview action={action} />
      {status === "refused" && (
        <Callout tone="warning">It was refused, with no effect. {action.problem}</Callout>
      )}
      {isWaiting(action) && <Decision action={action} />}
      {status === "unknown" && <Unknown action={action} />}
      {(status === "approved" || status === "running") && <Callout>Approved, and under way…</Callout>}
    </>
  );
}

function Decision({ action }: { action: OutsideAction }) {
  const approving = useAction((_: void, headers) => approveAction(action, headers), ACTION_ROUTES);
  const rejecting = useAction(
    (remark: string, headers) => rejectAction(action, remark, headers),
    ACTION_ROUTES,
  );
  return (
    <>
      <Row>
        <Button tone="primary" disabled={approving.isPending} onClick={() => approving.run()}>
          {action.status === "refused" ? "Approve again" : "Approve"}
        </Button>
        <EditAction action={action} />
        <RemarkDialog title="Reject" label="A remark for the agent, if any" action={rejecting} isOptional />
      </Row>
      <Problem error={approving.error} />
    </>
  );
}

function Unknown({ action }: { action: OutsideAction }) {
  const noting = useAction(
    (_: void, headers) => api.POST("/api/actions/{action}/acknowledge", { params: about(action), headers }),
    ACTION_ROUTES,
  );
  return (
    <>
      <Callout tone="danger">
        {action.problem} It may or may not have happened, and is not tried again. Look in the app.
      </Callout>
      <Row>
        <Button disabled={noting.isPending} onClick={() => noting.run()}>
          I have looked
        </Button>
      </Row>
      <Problem error={noting.error} />
    </>
  );
}
