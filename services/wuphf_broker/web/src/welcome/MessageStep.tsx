import { TriangleAlert } from "lucide-react";
import { useState } from "react";
import { useRead } from "../api/client";
import { Avatar } from "../office/Avatar";
import { useRoster } from "../office/roster";
import { Callout } from "../ui/Badge";
import { Button } from "../ui/Button";
import { TextArea } from "../ui/Field";
import { Form } from "../ui/Form";
import { Card, Muted, Row } from "../ui/Layout";
import styles from "./MessageStep.module.css";
import type { StepProps } from "./step";
import { useEnterOffice } from "./useEnterOffice";

/** A path in a message is a link for the owner, and tells the lead what to read. */
function openersFor(pages: readonly string[]) {
  const reading = pages.length ? `Read ${new Intl.ListFormat("en").format(pages)}.` : "Introduce the team.";
  return {
    "Get started": `Hello! ${reading} What would you do first?`,
    "Plan the week": "Propose the three things that matter most this week, and who should do each.",
    "Find gaps": "What do you still need to know about us? Ask me your three most important questions.",
  };
}

export function MessageStep({ back }: StepProps) {
  const roster = useRoster().data;
  const lead = roster?.members.find((member) => member.slug === roster.lead);
  const model = useRead("get", "/api/model").data;
  const obstacle = model?.provider === "none" ? "Go back to choose a model." : model?.problem;
  const pages = useRead("get", "/api/onboarding/scan").data?.scan?.pages ?? [];
  const openers = openersFor(pages.filter((page) => page.claims).map((page) => page.path));
  const [typed, setText] = useState<string>();
  const text = typed ?? openers["Get started"];
  const office = useEnterOffice();
  return (
    <Form
      action={office}
      submitLabel={text.trim() ? "Send and open the office" : "Open the office"}
      beside={back}
      onSubmit={() => office.enter(text.trim())}
    >
      {lead && (
        <Card>
          <div className={styles.lead}>
            <Avatar actor={lead.slug} size="large" />
            <p>
              <strong>{lead.name}</strong> <Muted>{lead.role}</Muted>
            </p>
          </div>
        </Card>
      )}
      <TextArea label="Your first message" value={text} onChange={(event) => setText(event.target.value)} />
      <Row>
        {Object.entries(openers).map(([name, opener]) => (
          <Button key={name} aria-pressed={opener === text} onClick={() => setText(opener)}>
            {name}
          </Button>
        ))}
      </Row>
      {obstacle && (
        <Callout tone="warning" icon={TriangleAlert}>
          <strong>No one can answer yet.</strong> {obstacle}
        </Callout>
      )}
    </Form>
  );
}
