import { Grid, Section } from "../ui/Layout";
import { ChoiceSetting, ConfigForm, ProseSetting, SwitchSetting, TextSetting } from "./ConfigForm";
import { zoneOptions } from "./timeZones";

export function Company() {
  return (
    <ConfigForm>
      {(draft) => (
        <>
          <Section
            title="The company"
            hint="Every agent is told this, in every turn. Details belong in the wiki."
          >
            <Grid>
              <TextSetting draft={draft} name="company_name" label="Company name" />
              <TextSetting draft={draft} name="company_website" label="Website" />
            </Grid>
            <ProseSetting draft={draft} name="company_description" label="What it does" />
            <ProseSetting draft={draft} name="company_goals" label="Goals" />
          </Section>
          <Section title="You">
            <Grid>
              <TextSetting draft={draft} name="owner_name" label="Your name" />
              <TextSetting draft={draft} name="owner_role" label="Your role" />
            </Grid>
          </Section>
          <Section title="The office">
            <ChoiceSetting
              draft={draft}
              name="time_zone"
              label="Time zone"
              hint="Where a budget’s day ends, and the default for routines."
              options={zoneOptions(`${draft.values.time_zone}`)}
            />
            <SwitchSetting
              draft={draft}
              name="collab"
              label="Let specialists wake each other"
              hint="The lead then also wakes for all that you say. It takes more turns."
            />
          </Section>
        </>
      )}
    </ConfigForm>
  );
}
