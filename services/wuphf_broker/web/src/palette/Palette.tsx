import { Dialog } from "@base-ui/react/dialog";
import { useEffect } from "react";
import { create } from "zustand";
import dialogStyles from "../ui/Dialog.module.css";
import styles from "./Palette.module.css";
import { PaletteList } from "./PaletteList";

export const PALETTE_KEYS = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘K" : "Ctrl K";

const useIsOpen = create(() => false);

export function openPalette(): void {
  useIsOpen.setState(true, true);
}

/** One box to search, to ask and to go anywhere. */
export function Palette() {
  useEffect(() => {
    function toggle(event: KeyboardEvent) {
      // A keyboard for another script has no letter K, but has its key.
      const isK = /^[a-z]$/i.test(event.key) ? event.key.toLowerCase() === "k" : event.code === "KeyK";
      if (!isK || !(event.ctrlKey || event.metaKey) || event.defaultPrevented) return;
      event.preventDefault();
      useIsOpen.setState((isOpen) => !isOpen, true);
    }
    addEventListener("keydown", toggle);
    return () => removeEventListener("keydown", toggle);
  }, []);

  return (
    <Dialog.Root open={useIsOpen()} onOpenChange={(isOpen) => useIsOpen.setState(isOpen, true)}>
      <Dialog.Portal>
        <Dialog.Backdrop className={dialogStyles.backdrop} />
        <Dialog.Popup className={`${dialogStyles.popup} ${styles.palette}`} aria-label="Command palette">
          <PaletteList close={() => useIsOpen.setState(false, true)} />
          <Dialog.Close className="visually-hidden">Close</Dialog.Close>
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
