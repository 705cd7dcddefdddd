import type { ReactNode } from "react";

/** `back` is a button, for the step to put beside its own. */
export type StepProps = { next: () => void; back: ReactNode };
