import { Link } from "react-router";
import { INBOX_URL } from "../routes";
import { isWaiting, useOpenActions } from "./actions";

/** Under a message about an action, while the inbox has it. */
export function ActionLink({ id }: { id: string | undefined }) {
  const action = useOpenActions().data?.actions.find((each) => each.id === id);
  if (!action) return null;
  return <Link to={INBOX_URL}>{isWaiting(action) ? "Review it in the inbox" : "See it in the inbox"}</Link>;
}
