import { Link, useParams } from "react-router";
import { useAction } from "../api/useAction";
import { Markdown } from "../markdown/Markdown";
import { Actor } from "../office/Actor";
import { pageUrl, skillUrl } from "../routes";
import { Problem } from "../ui/Badge";
import { Breadcrumbs } from "../ui/Breadcrumbs";
import { Button, ButtonLink } from "../ui/Button";
import { counted, inWords, When } from "../ui/format";
import { Disclosure, Facts, List, Muted, Row, Section, Stack, Verbatim } from "../ui/Layout";
import { Awaiting } from "../ui/Notice";
import { Column, Screen } from "../ui/Screen";
import { Lessons, Runs } from "./Runs";
import { SkillProposal } from "./SkillProposal";
import { SkillStatus } from "./SkillStatus";
import { Sources } from "./Sources";
import {
  type Decision,
  decideOnSkill,
  ORIGINS,
  type Skill,
  type SkillDetail,
  useSkill,
  waitsForApproval,
} from "./skills";

const DECISIONS: Record<Skill["status"], Decision[]> = {
  proposed: [],
  active: ["disable", "archive"],
  disabled: ["enable", "archive"],
  archived: ["restore"],
  rejected: [],
};

export function SkillScreen() {
  const { name = "" } = useParams();
  const read = useSkill(name);
  return (
    <Screen title={name} header={<Breadcrumbs trail={[["Skills", skillUrl()]]} here={name} />}>
      <Column key={name}>{read.data ? <Detail detail={read.data} /> : <Awaiting query={read} />}</Column>
    </Screen>
  );
}

function Detail({ detail }: { detail: SkillDetail }) {
  const { skill, content, attachments, history } = detail;
  const deciding = useAction(
    (decision: Decision, headers) => decideOnSkill(skill, decision, headers),
    ["/api/skills"],
  );
  return (
    <Stack gap="large">
      <Stack>
        <Row>
          <h1>{skill.name}</h1> <SkillStatus skill={skill} />
        </Row>
        <p>{skill.description}</p>
        <Row>
          <ButtonLink to={pageUrl(skill.path)}>Open in the wiki</ButtonLink>
          {DECISIONS[skill.status].map((decision) => (
            <Button key={decision} disabled={deciding.isPending} onClick={() => deciding.run(decision)}>
              {inWords(decision)}
            </Button>
          ))}
        </Row>
        <Problem error={deciding.error} />
      </Stack>
      {waitsForApproval(skill) && (
        <Section title="Waiting for approval">
          <SkillProposal name={skill.name} />
        </Section>
      )}
      <Facts
        items={{
          Origin: ORIGINS[skill.origin],
          Author: skill.created_by && <Actor actor={skill.created_by} />,
          Sources: skill.sources.length > 0 && <Sources sources={skill.sources} />,
          Hub: skill.hub && `${skill.hub} at ${skill.revision.slice(0, 7)}`,
          "Approved by": skill.approved_by && skill.approved_at && (
            <>
              <Actor actor={skill.approved_by} />, <When at={skill.approved_at} />
            </>
          ),
          Published: skill.published.length > 0 && <Markdown text={skill.published.join(" ")} />,
          Used: skill.uses > 0 && counted(skill.uses, "time"),
          Works: skill.success_rate !== null && `${Math.round(skill.success_rate * 100)}% of the time`,
          Attachments:
            attachments.length > 0 &&
            attachments.map((path) => (
              <div key={path}>
                <Link to={pageUrl(path)}>{path}</Link>
              </div>
            )),
        }}
      />
      {skill.kind === "playbook" && <Lessons detail={detail} />}
      <Runs runs={detail.runs} />
      <Stack gap="small">
        {!waitsForApproval(skill) && (
          <Disclosure label="Its exact text">
            <Verbatim>{content}</Verbatim>
          </Disclosure>
        )}
        <Disclosure label="Edits and approvals">
          <List>
            {history.toReversed().map(({ op, created_at, created_by, reason }) => (
              <li key={`${created_at} ${op}`}>
                <Row justify="between">
                  <span>
                    {inWords(op)} {reason && <q>{reason}</q>}
                  </span>
                  <Muted>
                    <Actor actor={created_by} /> · <When at={created_at} />
                  </Muted>
                </Row>
              </li>
            ))}
          </List>
        </Disclosure>
      </Stack>
    </Stack>
  );
}
