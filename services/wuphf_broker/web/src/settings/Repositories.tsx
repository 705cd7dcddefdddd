import { FolderGit2, Pencil, Plus } from "lucide-react";
import { type ReactElement, useState } from "react";
import { api, bodyOf, useRead } from "../api/client";
import type { Schemas } from "../api/types";
import { useAction } from "../api/useAction";
import { slugOf } from "../office/roster";
import { Callout } from "../ui/Badge";
import { Button, IconButton } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { CheckField, TextArea, TextField } from "../ui/Field";
import { type Entered, Form } from "../ui/Form";
import { Facts, Grid, List, Section } from "../ui/Layout";
import { Awaiting, Notice } from "../ui/Notice";
import { Entry, Removal } from "./Entry";

type Repo = Schemas["Repo"];
type OnSaved = (inspected: Schemas["Inspected"]) => void;

export function Repositories() {
  const read = useRead("get", "/api/repos");
  const [saved, setSaved] = useState<Schemas["Inspected"]>();
  if (!read.data) return <Awaiting query={read} />;
  const add = (
    <RepoDialog
      onSaved={setSaved}
      trigger={
        <Button tone="primary">
          <Plus size={15} /> Add a repository
        </Button>
      }
    />
  );
  return (
    <Section
      title="Repositories"
      hint="Each coding task gets a worktree and a branch. Your own checkout is not touched until you merge."
      action={add}
    >
      {saved?.sandbox_problem && <Callout tone="warning">{saved.sandbox_problem}</Callout>}
      {!read.data.repos.length && (
        <Notice icon={FolderGit2} title="No repositories yet">
          <p>Add a git repository on the office’s machine, and agents can take coding tasks in it.</p>
        </Notice>
      )}
      <List>
        {read.data.repos.map((repo) => (
          <RepoEntry key={repo.name} repo={repo} onSaved={setSaved} />
        ))}
      </List>
    </Section>
  );
}

function RepoEntry({ repo, onSaved }: { repo: Repo; onSaved: OnSaved }) {
  const { name } = repo;
  const removing = useAction(
    () => api.DELETE("/api/repos/{name}", { params: { path: { name } } }),
    ["/api/repos"],
  );
  const actions = (
    <>
      <RepoDialog
        repo={repo}
        onSaved={onSaved}
        trigger={<IconButton icon={Pencil} label={`Edit ${name}`} />}
      />
      <Removal of={name} action={removing}>
        The office forgets it. No file is touched.
      </Removal>
    </>
  );
  const facts = {
    Folder: repo.path,
    "Base branch": repo.base_branch,
    "Set-up": repo.setup && <code>{repo.setup}</code>,
    Tests: repo.test && <code>{repo.test}</code>,
    Network: repo.network ? "For all commands" : "Only for the set-up",
    "Also readable": repo.readable.join(", "),
  };
  return (
    <Entry actions={actions} details={<Facts items={facts} />}>
      <strong>{name}</strong>
    </Entry>
  );
}

type RepoFormProps = { repo?: Repo; onSaved: OnSaved };

function RepoDialog({ repo, onSaved, trigger }: RepoFormProps & { trigger: ReactElement }) {
  return (
    <Dialog title={repo ? `Edit ${repo.name}` : "Add a repository"} trigger={trigger}>
      {(close) => (
        <RepoForm
          repo={repo}
          onSaved={(inspected) => {
            close();
            onSaved(inspected);
          }}
        />
      )}
    </Dialog>
  );
}

function RepoForm({ repo, onSaved }: RepoFormProps) {
  const saving = useAction(
    (body: Repo, headers) => bodyOf(api.POST("/api/repos", { body, headers })),
    ["/api/repos"],
  );
  return (
    <Form
      action={saving}
      submitLabel={repo ? "Save" : "Add"}
      onSubmit={(entered) => saving.run(repoIn(entered, repo), onSaved)}
    >
      {!repo && (
        <TextField
          name="path"
          label="Folder"
          required
          placeholder="/home/you/code/shop"
          hint="Its full path, as the agent runner sees it."
        />
      )}
      <Grid>
        {!repo && <TextField name="name" label="Name" placeholder="From the folder" />}
        <TextField
          name="base_branch"
          label="Base branch"
          placeholder="The one checked out"
          defaultValue={repo?.base_branch}
        />
      </Grid>
      <TextArea
        name="setup"
        label="Set-up command"
        minRows={1}
        hint="Run once in each new worktree."
        defaultValue={repo?.setup}
      />
      <TextArea
        name="test"
        label="Test command"
        minRows={1}
        hint="Run when an agent hands in its work."
        defaultValue={repo?.test}
      />
      <TextArea
        name="readable"
        label="More folders that commands may read"
        minRows={1}
        hint="One a line."
        defaultValue={repo?.readable.join("\n")}
      />
      <CheckField
        name="network"
        label="Let the agent’s commands and the tests use the network"
        hint="They then also reach this machine’s own servers."
        defaultChecked={repo?.network}
      />
    </Form>
  );
}

function repoIn(entered: Entered, old: Repo | undefined): Repo {
  const path = old?.path ?? entered.text("path");
  return {
    name: old?.name ?? slugOf(entered.text("name") || (path.split("/").findLast(Boolean) ?? ""), "repo"),
    path,
    base_branch: entered.text("base_branch"),
    setup: entered.text("setup"),
    test: entered.text("test"),
    network: entered.has("network"),
    readable: entered
      .text("readable")
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean),
  };
}
