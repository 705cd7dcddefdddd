import { CircleAlert } from "lucide-react";
import { Link } from "react-router";
import { useRead } from "../api/client";
import { MessageMarkdown } from "../markdown/MessageMarkdown";
import { PROVIDERS } from "../office/providers";
import { WELCOME_URL } from "../routes";
import { Callout } from "../ui/Badge";
import { Grid, List, Section } from "../ui/Layout";
import { ChoiceSetting, ConfigForm, type Draft, SwitchSetting, TextSetting } from "./ConfigForm";
import { ProviderKey } from "./ProviderKey";

export function Model() {
  const problem = useRead("get", "/api/model").data?.problem;
  const hint = (
    <>
      A member can have its own. <Link to={WELCOME_URL}>The welcome guide</Link> finds what is installed, and
      tests it.
    </>
  );
  return (
    <ConfigForm>
      {(draft) => (
        <>
          <Section title="The agents’ model" hint={hint}>
            {problem && (
              <Callout tone="warning" icon={CircleAlert}>
                <MessageMarkdown text={problem} tagged={[]} />
              </Callout>
            )}
            <ChoiceSetting draft={draft} name="llm_provider" label="Provider" options={PROVIDERS} />
            <Endpoint draft={draft} kind={`${draft.values.llm_provider}`} />
          </Section>
          <Section
            title="Background jobs"
            hint="Extraction, briefs, lint, lookups and learning. A smaller model often does."
          >
            <Grid>
              <ChoiceSetting
                draft={draft}
                name="background_provider"
                label="Their provider"
                options={[["", "The agents’"], ...PROVIDERS]}
              />
              <TextSetting
                draft={draft}
                name="background_model"
                label="Their model"
                placeholder="The provider’s"
              />
            </Grid>
          </Section>
        </>
      )}
    </ConfigForm>
  );
}

function Endpoint({ draft, kind }: { draft: Draft; kind: string }) {
  if (kind === "none") return null;
  const isClaudeCode = kind === "claude-code";
  const prefix = isClaudeCode ? "claude" : kind.replaceAll("-", "_");
  return (
    <>
      <Grid>
        <TextSetting
          draft={draft}
          name={`${prefix}_model`}
          label="Model"
          placeholder="The provider’s default"
        />
        {!isClaudeCode && (
          <TextSetting
            draft={draft}
            name={`${prefix}_base_url`}
            label="Address"
            placeholder="The provider’s default"
          />
        )}
      </Grid>
      <List>
        <ProviderKey key={kind} name={`${isClaudeCode ? "anthropic" : prefix}_api_key`} />
      </List>
      {(isClaudeCode || kind === "anthropic") && (
        <SwitchSetting draft={draft} name="opus_ceo" label="The lead uses Opus" />
      )}
    </>
  );
}
