type PersistedStore = { persist: { getOptions(): { name?: string }; rehydrate(): unknown } };

/** Follows what other tabs save to a store, so that this one neither misses nor overwrites it. */
export function shareBetweenTabs({ persist }: PersistedStore): void {
  addEventListener("storage", (event) => {
    if (event.key === persist.getOptions().name) persist.rehydrate();
  });
}
