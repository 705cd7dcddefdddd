import { Settings } from "lucide-react";
import { Navigate, useParams } from "react-router";
import { settingsUrl } from "../routes";
import { Column, Screen } from "../ui/Screen";
import { Tabs } from "../ui/Tabs";
import { Bridges } from "./Bridges";
import { Budgets } from "./Budgets";
import { Company } from "./Company";
import { McpServers } from "./McpServers";
import { Model } from "./Model";
import { Policies } from "./Policies";
import { Repositories } from "./Repositories";
import { Routines } from "./Routines";
import { Secrets } from "./Secrets";

const SECTIONS = [
  { name: "company", label: "Company", Content: Company },
  { name: "model", label: "Model", Content: Model },
  { name: "budgets", label: "Budgets and limits", Content: Budgets },
  { name: "routines", label: "Routines", Content: Routines },
  { name: "policies", label: "Policies", Content: Policies },
  { name: "repositories", label: "Repositories", Content: Repositories },
  { name: "mcp", label: "MCP servers", Content: McpServers },
  { name: "bridges", label: "Bridges", Content: Bridges },
  { name: "secrets", label: "Secrets", Content: Secrets },
] as const;

export function SettingsScreen() {
  const { section = "company" } = useParams();
  const current = SECTIONS.find(({ name }) => name === section);
  if (!current) return <Navigate to={settingsUrl()} replace />;
  const tabs = SECTIONS.map(({ name, label }) => ({
    label,
    to: settingsUrl(name),
    isCurrent: name === section,
  }));
  return (
    <Screen title="Settings" icon={Settings}>
      <Tabs label="Settings" tabs={tabs} />
      <Column key={section}>
        <current.Content />
      </Column>
    </Screen>
  );
}
