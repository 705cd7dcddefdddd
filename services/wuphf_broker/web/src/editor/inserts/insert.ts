import type { Edit } from "../commands";

/** What the form of each insert is given. */
export type InsertProps = {
  /** The page that is being edited. */
  path: string;
  selected: string;
  /** Makes the edit, and closes the form. */
  onInsert: (edit: Edit) => void;
};

/** For a form that sends no request. */
export const AT_ONCE = { isPending: false, error: null };
