import { BookOpen, Plus } from "lucide-react";
import { useNavigate, useSearchParams } from "react-router";
import { EntityList } from "../entities/EntityList";
import { pageViewUrl, WIKI_URL } from "../routes";
import { useIs } from "../session/role";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { TextField } from "../ui/Field";
import { Form } from "../ui/Form";
import { Column, Screen } from "../ui/Screen";
import { Tabs } from "../ui/Tabs";
import { PageList } from "./PageList";
import { editablePath } from "./paths";
import { RecentChanges } from "./RecentChanges";

const VIEWS = [
  { label: "Pages", view: null, Content: PageList },
  { label: "Entities", view: "entities", Content: EntityList },
  { label: "Recent changes", view: "changes", Content: RecentChanges },
] as const;

export function WikiScreen() {
  const asked = useSearchParams()[0].get("view");
  const isOwner = useIs("owner");
  const views = VIEWS.filter(({ view }) => isOwner || view !== "changes");
  const current = views.find(({ view }) => view === asked) ?? VIEWS[0];
  const tabs = views.map(({ label, view }) => ({
    label,
    to: view ? `${WIKI_URL}?view=${view}` : WIKI_URL,
    isCurrent: view === current.view,
  }));
  return (
    <Screen title="Wiki" icon={BookOpen} actions={<NewPage />}>
      <Tabs label="Views of the wiki" tabs={tabs} />
      <Column key={current.view}>
        <current.Content />
      </Column>
    </Screen>
  );
}

function NewPage() {
  const navigate = useNavigate();
  return (
    <Dialog
      title="New page"
      trigger={
        <Button tone="primary">
          <Plus size={15} /> New page
        </Button>
      }
    >
      {() => (
        <Form
          action={{ isPending: false, error: null }}
          submitLabel="Start writing"
          onSubmit={(entered) => navigate(pageViewUrl(editablePath(entered.text("name")), "edit"))}
        >
          <TextField
            name="name"
            label="Name"
            hint="With a folder if you like, as in decisions/pricing"
            required
          />
        </Form>
      )}
    </Dialog>
  );
}
