import type { ComponentProps, ReactNode } from "react";
import styles from "./Layout.module.css";

type Div = ComponentProps<"div">;

/** Things below each other. */
export function Stack({ gap = "medium", ...props }: Div & { gap?: "small" | "medium" | "large" }) {
  return <div className={styles.stack} data-gap={gap} {...props} />;
}

/** Things beside each other, wrapping where there is no room. */
export function Row({ justify, ...props }: Div & { justify?: "between" | "end" }) {
  return <div className={styles.row} data-justify={justify} {...props} />;
}

/** As many columns as fit. */
export function Grid(props: Div) {
  return <div className={styles.grid} {...props} />;
}

export function Card(props: Div) {
  return <div className={styles.card} {...props} />;
}

export function Muted(props: ComponentProps<"span">) {
  return <span className={styles.muted} {...props} />;
}

type SectionProps = { title: string; hint?: ReactNode; action?: ReactNode; children?: ReactNode };

export function Section({ title, hint, action, children }: SectionProps) {
  return (
    <section className={styles.section} aria-label={title}>
      <header>
        <div>
          <h2>{title}</h2>
          {hint && <p className={styles.muted}>{hint}</p>}
        </div>
        {action}
      </header>
      {children}
    </section>
  );
}

/** Rows with a line between them. */
export function List(props: ComponentProps<"ul">) {
  return <ul className={styles.list} {...props} />;
}

/** Labelled values. One with nothing to show is left out. */
export function Facts({ items }: { items: Record<string, ReactNode> }) {
  return (
    <dl className={styles.facts}>
      {Object.entries(items).map(
        ([label, value]) =>
          Boolean(value) && (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

export function Table({ label, children }: { label: string; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard can scroll only what takes the focus
    <div className={styles.table} tabIndex={0}>
      <table aria-label={label}>{children}</table>
    </div>
  );
}

/** Text exactly as it is. */
export function Verbatim({ children }: { children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard can scroll only what takes the focus
    <pre className={styles.verbatim} tabIndex={0}>
      {children}
    </pre>
  );
}

export function Disclosure({ label, ...props }: ComponentProps<"details"> & { label: ReactNode }) {
  return (
    <details {...props} className={styles.disclosure}>
      <summary>{label}</summary>
      {props.children}
    </details>
  );
}
