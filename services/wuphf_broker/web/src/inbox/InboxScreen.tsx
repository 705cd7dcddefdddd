import { Bell, BellOff, Inbox, PartyPopper } from "lucide-react";
import { useCallback, useState } from "react";
import { useAction } from "../api/useAction";
import { Callout, Problem } from "../ui/Badge";
import { Button } from "../ui/Button";
import { CheckField } from "../ui/Field";
import { Row, Stack } from "../ui/Layout";
import { Loading, Notice } from "../ui/Notice";
import { Column, Screen } from "../ui/Screen";
import { ActionRecord } from "./ActionRecord";
import { Entry, type SetKey } from "./Entry";
import { INBOX_ROUTES, type Item, useInbox } from "./items";
import { CAN_NOTIFY, setNotifying, useNotifying } from "./notifications";

// Each reads its own evidence.
const SHOWN_ITEMS = 30;

export function InboxScreen() {
  const { items, isRead, error } = useInbox();
  const [selected, select] = useKeys();
  const [offered, offer] = useKeys();
  const [isRefused, setRefused] = useState(false);
  const { isOn } = useNotifying();
  const shown = items.slice(0, SHOWN_ITEMS);

  const bell = CAN_NOTIFY && (
    <Button aria-pressed={isOn} onClick={async () => setRefused(!(await setNotifying(!isOn)))}>
      {isOn ? <Bell size={15} /> : <BellOff size={15} />} Notify me
    </Button>
  );
  return (
    <Screen title="Inbox" icon={Inbox} actions={bell}>
      <Column>
        <Stack>
          {isRefused && (
            <Callout tone="warning">
              The browser blocks notifications. Allow them in this site’s settings.
            </Callout>
          )}
          <Problem error={error} />
          <Batch items={shown.filter(({ key }) => offered.has(key))} selected={selected} select={select} />
          {shown.map((item, position) => (
            <Entry
              key={item.key}
              item={item}
              position={position}
              isSelected={selected.has(item.key)}
              select={select}
              offer={offer}
            />
          ))}
          {items.length > shown.length && (
            <Callout>{items.length - shown.length} more come as you settle these.</Callout>
          )}
          {!items.length && !error && (isRead ? <AllClear /> : <Loading />)}
          <ActionRecord />
        </Stack>
      </Column>
    </Screen>
  );
}

function useKeys(): [ReadonlySet<string>, SetKey] {
  const [keys, setKeys] = useState<ReadonlySet<string>>(new Set());
  const set = useCallback<SetKey>(
    (key, isIn) => setKeys((all) => new Set([...all, key].filter((each) => isIn || each !== key))),
    [],
  );
  return [keys, set];
}

function AllClear() {
  return (
    <Notice icon={PartyPopper} title="Nothing waits for you">
      <p>
        Approvals, actions, questions, reviews, proposals, contradictions and failed jobs will gather here.
      </p>
    </Notice>
  );
}

type BatchProps = { items: Item[]; selected: ReadonlySet<string>; select: SetKey };

function Batch({ items, selected, select }: BatchProps) {
  const chosen = items.filter(({ key }) => selected.has(key));
  const settling = useAction(async (way: "accept" | "decline", once) => {
    const failures: string[] = [];
    for (const [number, item] of chosen.entries()) {
      const headers = { "Idempotency-Key": `${once["Idempotency-Key"]}-${number}` };
      await item[way]?.(headers).catch((error: Error) => failures.push(`${item.title}: ${error.message}`));
    }
    return failures.join("\n");
  }, INBOX_ROUTES);

  const button = (way: "accept" | "decline", label: string) => {
    const { length } = chosen.filter((item) => item[way]);
    return (
      <Button disabled={!length || settling.isPending} onClick={() => settling.run(way)}>
        {label} {length || ""}
      </Button>
    );
  };
  return (
    <>
      {items.length > 1 && (
        <Row justify="between">
          <CheckField
            label="Select all"
            checked={chosen.length === items.length}
            onChange={({ target }) => {
              for (const { key } of items) select(key, target.checked);
            }}
          />
          <Row>
            {button("accept", "Approve or retry")} {button("decline", "Reject or drop")}
          </Row>
        </Row>
      )}
      <Problem error={settling.result ? { message: settling.result } : null} />
    </>
  );
}
