import { TextField } from "../ui/Field";

/** Uncontrolled and only ever in a dialog, so that its text is in no attribute, and is gone once that closes. */
export function SecretField({ label }: { label: string }) {
  return (
    <TextField
      name="secret"
      type="password"
      autoComplete="new-password"
      required
      pattern=".*\S.*"
      label={label}
      hint="It is never shown again."
    />
  );
}
