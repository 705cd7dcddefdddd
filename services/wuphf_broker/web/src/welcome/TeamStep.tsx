import { Info } from "lucide-react";
import { api, useRead } from "../api/client";
import type { Schemas } from "../api/types";
import { useAction } from "../api/useAction";
import { Avatar } from "../office/Avatar";
import { Callout } from "../ui/Badge";
import { Form } from "../ui/Form";
import { inWords } from "../ui/format";
import { Awaiting } from "../ui/Notice";
import { Choice, Choices } from "./Choices";
import type { StepProps } from "./step";
import styles from "./TeamStep.module.css";

export function TeamStep({ next, back }: StepProps) {
  const offers = useRead("get", "/api/packs");
  const choose = useAction(
    (name: string, headers) => api.POST("/api/packs/choose", { body: { name }, headers }),
    ["/api/packs", "/api/office-members", "/api/onboarding"],
  );
  if (!offers.data) return <Awaiting query={offers} />;
  const { packs, current, replaces_team } = offers.data;
  const smallestFirst = [...packs].sort((one, other) => size(one) - size(other));
  return (
    <Form
      action={choose}
      submitLabel="Continue"
      beside={back}
      onSubmit={(entered) => {
        const name = entered.text("pack");
        return name && name !== current ? choose.run(name, next) : next();
      }}
    >
      <Choices label="Team">
        {smallestFirst.map((pack) => (
          <Choice
            key={pack.name}
            name="pack"
            value={pack.name}
            defaultChecked={pack.name === current}
            disabled={Boolean(pack.problem)}
            label={inWords(pack.name)}
            hint={pack.problem ?? <Team pack={pack} />}
          />
        ))}
      </Choices>
      {!replaces_team && (
        <Callout icon={Info}>Your office is in use, so another team joins the members that you have.</Callout>
      )}
    </Form>
  );
}

function size(pack: Schemas["PackOffer"]): number {
  return pack.members.length || Number.MAX_SAFE_INTEGER;
}

function Team({ pack }: { pack: Schemas["PackOffer"] }) {
  return (
    <>
      {pack.description}
      <span className={styles.members}>
        {pack.members.map((member, seat) => (
          <span key={member.slug} title={member.role}>
            <Avatar actor={member.slug} seat={seat} size="small" /> {member.name}
          </span>
        ))}
      </span>
    </>
  );
}
