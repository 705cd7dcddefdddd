import { ShieldAlert } from "lucide-react";
import { useAction } from "../api/useAction";
import { Callout, Problem } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Diff } from "../ui/Diff";
import { Muted, Row, Verbatim } from "../ui/Layout";
import { RemarkDialog } from "../ui/RemarkDialog";
import { Sources } from "./Sources";
import { decideOnSkill, ORIGINS, type SkillDetail, useSkill } from "./skills";

/** The exact text that an approval covers. It is not rendered, since rendering can hide words. */
export function SkillProposal({ name }: { name: string }) {
  const { data, error } = useSkill(name);
  return data ? <Proposal detail={data} /> : <Problem error={error} />;
}

function Proposal({ detail: { skill, content, diff, findings } }: { detail: SkillDetail }) {
  const approving = useAction(
    (_: void, headers) => decideOnSkill(skill, "approve", headers),
    ["/api/skills"],
  );
  const rejecting = useAction(
    (reason: string, headers) => decideOnSkill(skill, "reject", headers, reason),
    ["/api/skills"],
  );
  return (
    <>
      <Muted>
        {ORIGINS[skill.origin]}. {skill.is_from_outside && "It draws on text from outside the team."}{" "}
        <Sources sources={skill.sources} />
      </Muted>
      {skill.problem && <Callout tone="danger">{skill.problem}</Callout>}
      {findings.map(({ path, line, severity, objection, text }) => (
        <Callout
          key={`${path} ${line} ${objection}`}
          tone={severity === "dangerous" ? "danger" : "warning"}
          icon={ShieldAlert}
        >
          {path}, line {line}: {objection} <code>{text}</code>
        </Callout>
      ))}
      {!skill.has_unapproved_edit && <Verbatim>{content}</Verbatim>}
      {diff && <Diff text={diff} />}
      <Row>
        <Button tone="primary" disabled={approving.isPending} onClick={() => approving.run()}>
          Approve
        </Button>
        <RemarkDialog title="Reject" label="Why, if you like" action={rejecting} isOptional tone="danger" />
      </Row>
      <Problem error={approving.error} />
    </>
  );
}
