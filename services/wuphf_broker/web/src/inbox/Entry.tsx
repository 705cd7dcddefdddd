import { useEffect, useLayoutEffect, useRef } from "react";
import { useSkill } from "../skills/skills";
import { useChanges } from "../tasks/tasks";
import { ItemCard } from "./ItemCard";
import type { Item } from "./items";
import { useProposedText } from "./reviews";

const SETTLING_MS = 600;

export type SetKey = (key: string, isIn: boolean) => void;

type EntryProps = { item: Item; position: number; isSelected: boolean; select: SetKey; offer: SetKey };

/** An item in the inbox's list. It offers itself to a batch only while its evidence is on show. */
export function Entry({ item, position, isSelected, select, offer }: EntryProps) {
  const { key } = item;
  const canBeBatched = useIsEvidenceShown(item) && Boolean(item.accept ?? item.decline);
  useEffect(() => {
    offer(key, canBeBatched);
    return () => offer(key, false);
  }, [offer, key, canBeBatched]);

  const box = (
    <input
      type="checkbox"
      aria-label="Select"
      checked={isSelected}
      onChange={({ target }) => select(key, target.checked)}
    />
  );
  return (
    <div ref={useDeafAfterMoving(position, "action" in item && item.action.version > 1)}>
      <ItemCard item={item} control={canBeBatched && box} />
    </div>
  );
}

function useIsEvidenceShown(item: Item): boolean {
  const skill = useSkill("skill" in item ? item.skill.name : "").data?.skill;
  const proposed = useProposedText("review" in item ? item.review : undefined);
  const changes = useChanges("task" in item ? item.task : undefined).data;
  if ("skill" in item) return skill?.digest === item.skill.digest;
  if ("review" in item) return proposed.canBeApproved;
  return !("task" in item && item.task.evidence) || changes !== undefined;
}

/** A card that slides under the pointer, or replaces another, must not take a click meant for the one before. */
function useDeafAfterMoving(position: number, isReplacement: boolean) {
  const card = useRef<HTMLDivElement>(null);
  const last = useRef(isReplacement ? -1 : position);
  useLayoutEffect(() => {
    if (last.current !== position) card.current?.animate({ pointerEvents: ["none", "none"] }, SETTLING_MS);
    last.current = position;
  }, [position]);
  return card;
}
