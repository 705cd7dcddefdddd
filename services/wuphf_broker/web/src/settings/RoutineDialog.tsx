import { type ReactElement, useState } from "react";
import { api, bodyOf } from "../api/client";
import type { Schemas } from "../api/types";
import { type Once, useAction } from "../api/useAction";
import { channelLabel, slugOf, useRoster } from "../office/roster";
import { Dialog } from "../ui/Dialog";
import { SelectField, TextArea, TextField } from "../ui/Field";
import { type Entered, Form } from "../ui/Form";
import { Grid } from "../ui/Layout";
import { Awaiting } from "../ui/Notice";
import { useConfig } from "./config";
import { scheduleInWords } from "./schedule";
import { zoneOptions } from "./timeZones";

export type Routine = Schemas["RoutineAtWork"];

const FIELDS = "As in cron: minute, hour, day, month and weekday, with * for any.";

/** Without a routine, it adds one. */
export function RoutineDialog({ routine, trigger }: { routine?: Routine; trigger: ReactElement }) {
  return (
    <Dialog title={routine ? `Edit ${routine.name}` : "New routine"} trigger={trigger}>
      {(close) => <RoutineForm routine={routine} close={close} />}
    </Dialog>
  );
}

function RoutineForm({ routine, close }: { routine?: Routine; close: () => void }) {
  const roster = useRoster();
  const config = useConfig();
  const [cron, setCron] = useState(routine?.cron ?? "0 9 * * mon-fri");
  const saving = useAction((entered: Entered, headers) => save(entered, routine, headers), ["/api/routines"]);
  if (!roster.data || !config.data) return <Awaiting query={roster.data ? config : roster} />;
  const zone = routine?.time_zone ?? `${config.data.time_zone}`;
  return (
    <Form
      action={saving}
      submitLabel={routine ? "Save" : "Add"}
      onSubmit={(entered) => saving.run(entered, close)}
    >
      {!routine && <TextField name="name" label="Name" required placeholder="standup" />}
      <TextArea
        name="message"
        label="Message"
        required
        hint="Name whom it should wake, with an @."
        defaultValue={routine?.message}
      />
      <TextField
        name="cron"
        label="Schedule"
        required
        value={cron}
        onChange={({ target }) => setCron(target.value)}
        hint={
          <>
            {scheduleInWords(cron) && <strong>{scheduleInWords(cron)}. </strong>}
            {FIELDS}
          </>
        }
      />
      <Grid>
        <SelectField
          name="channel"
          label="Channel"
          options={roster.data.channels.map((channel) => [channel.slug, channelLabel(channel)])}
          defaultValue={routine?.channel}
        />
        <SelectField name="time_zone" label="Time zone" options={zoneOptions(zone)} defaultValue={zone} />
      </Grid>
    </Form>
  );
}

async function save(entered: Entered, old: Routine | undefined, headers: Once) {
  const name = old?.name ?? slugOf(entered.text("name"), "routine");
  // The office would replace it.
  if (!old && (await bodyOf(api.GET("/api/routines"))).routines.some((each) => each.name === name)) {
    throw new Error(`There is a routine called ${name} already. Choose another name, or edit that one.`);
  }
  const body = {
    name,
    cron: entered.text("cron"),
    message: entered.text("message"),
    channel: entered.text("channel"),
    time_zone: entered.text("time_zone"),
  };
  return api.POST("/api/routines", { body, headers });
}
