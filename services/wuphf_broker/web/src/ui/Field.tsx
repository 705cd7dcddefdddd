import { type ComponentProps, type ReactNode, useId } from "react";
import TextareaAutosize from "react-textarea-autosize";
import styles from "./Field.module.css";

type Labelled = { label: string; hint?: ReactNode };
type ControlProps = { id: string; "aria-describedby": string | undefined };

function Field({ label, hint, control }: Labelled & { control: (props: ControlProps) => ReactNode }) {
  const id = useId();
  return (
    <div className={styles.field}>
      <label htmlFor={id}>{label}</label>
      {control({ id, "aria-describedby": hint ? `${id}hint` : undefined })}
      {hint && <small id={`${id}hint`}>{hint}</small>}
    </div>
  );
}

export function TextField({ label, hint, ...props }: Labelled & ComponentProps<"input">) {
  return (
    <Field label={label} hint={hint} control={(own) => <input autoComplete="off" {...own} {...props} />} />
  );
}

export function TextArea({ label, hint, ...props }: Labelled & ComponentProps<typeof TextareaAutosize>) {
  return (
    <Field
      label={label}
      hint={hint}
      control={(own) => <TextareaAutosize minRows={3} maxRows={16} {...own} {...props} />}
    />
  );
}

type SelectProps = Labelled & ComponentProps<"select"> & { options: readonly (readonly [string, string])[] };

/** `options` are pairs of a value and its label. */
export function SelectField({ label, hint, options, ...props }: SelectProps) {
  const listed = options.map(([value, text]) => (
    <option key={value} value={value}>
      {text}
    </option>
  ));
  return (
    <Field
      label={label}
      hint={hint}
      control={(own) => (
        <select {...own} {...props}>
          {listed}
        </select>
      )}
    />
  );
}

export function CheckField({ label, hint, ...props }: Labelled & ComponentProps<"input">) {
  return (
    <label className={styles.check}>
      <input type="checkbox" {...props} />
      <span>
        {label} {hint && <small>{hint}</small>}
      </span>
    </label>
  );
}

export function FieldGroup({ label, children }: { label: string; children: ReactNode }) {
  return (
    <fieldset className={styles.group}>
      <legend>{label}</legend>
      {children}
    </fieldset>
  );
}
