import { GraduationCap } from "lucide-react";
import { Link, useSearchParams } from "react-router";
import { api, bodyOf, useRead } from "../api/client";
import { useAction } from "../api/useAction";
import { skillUrl } from "../routes";
import { counted } from "../ui/format";
import { List, Muted, Row, Section, Stack } from "../ui/Layout";
import { Awaiting, Notice } from "../ui/Notice";
import { Column, Screen } from "../ui/Screen";
import { Tabs } from "../ui/Tabs";
import { Insights } from "./Insights";
import { Learnings } from "./Learnings";
import { Round } from "./Round";
import { SkillStatus } from "./SkillStatus";
import { ORIGINS, type Skill, waitsForApproval } from "./skills";

const VIEWS = [
  { label: "Playbooks and skills", view: null, Content: Skills },
  { label: "Learnings", view: "learnings", Content: Learnings },
  { label: "Insights", view: "insights", Content: Insights },
] as const;

export function SkillsScreen() {
  const asked = useSearchParams()[0].get("view");
  const current = VIEWS.find(({ view }) => view === asked) ?? VIEWS[0];
  const tabs = VIEWS.map(({ label, view }) => ({
    label,
    to: view ? `${skillUrl()}?view=${view}` : skillUrl(),
    isCurrent: view === current.view,
  }));
  return (
    <Screen title="Skills" icon={GraduationCap}>
      <Tabs label="What the team has learned" tabs={tabs} />
      <Column key={current.view}>
        <current.Content />
      </Column>
    </Screen>
  );
}

function Skills() {
  const read = useRead("get", "/api/skills");
  const scanning = useAction(
    (_: void, headers) => bodyOf(api.POST("/api/skills/scan", { headers })),
    ["/api/skills"],
  );
  if (!read.data) return <Awaiting query={read} />;
  const groups = Map.groupBy(read.data.skills, groupOf);
  return (
    <Stack gap="large">
      {!groups.size && (
        <Notice icon={GraduationCap} title="No playbooks or skills yet">
          <p>Write down how something is done in a page under team/playbooks, or install a skill:</p>
          <code>wuphf skills install mcp-builder</code>
        </Notice>
      )}
      {(["Waiting for approval", "Playbooks", "Skills", "Out of use"] as const).map(
        (title) =>
          groups.has(title) && (
            <Section key={title} title={title}>
              <List>
                {groups.get(title)?.map((skill) => (
                  <SkillRow key={skill.name} skill={skill} />
                ))}
              </List>
            </Section>
          ),
      )}
      <Round label="Look for skills in the wiki now" action={scanning} />
    </Stack>
  );
}

function groupOf(skill: Skill) {
  if (waitsForApproval(skill)) return "Waiting for approval";
  if (skill.status !== "active") return "Out of use";
  return skill.kind === "playbook" ? "Playbooks" : "Skills";
}

function SkillRow({ skill }: { skill: Skill }) {
  const rate =
    skill.success_rate === null ? "" : ` · works ${Math.round(skill.success_rate * 100)}% of the time`;
  return (
    <li>
      <Stack gap="small">
        <Row>
          <Link to={skillUrl(skill.name)}>
            <strong>{skill.name}</strong>
          </Link>
          <SkillStatus skill={skill} />
        </Row>
        <p>{skill.description}</p>
        <Muted>
          {ORIGINS[skill.origin]} · {counted(skill.uses, "use")}
          {rate}
        </Muted>
      </Stack>
    </li>
  );
}
