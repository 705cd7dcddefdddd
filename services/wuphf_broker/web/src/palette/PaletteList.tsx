import { Autocomplete } from "@base-ui/react/autocomplete";
import { Search } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { QUERY_CHARACTERS } from "../search/hits";
import styles from "./Palette.module.css";
import { type Offer, useOffers } from "./useOffers";

const PROMPT = "Search, ask or go to…";

export function PaletteList({ close }: { close: () => void }) {
  const [typed, setTyped] = useState("");
  const offers = useOffers(typed.trim());
  const navigate = useNavigate();
  return (
    <Autocomplete.Root
      open
      inline
      items={offers}
      filter={null}
      value={typed}
      onValueChange={(value, { reason }) => reason === "input-change" && setTyped(value)}
      itemToStringValue={({ label }) => label}
      autoHighlight="always"
      keepHighlight
    >
      <div className={styles.prompt}>
        <Search size={18} />
        <Autocomplete.Input aria-label={PROMPT} placeholder={PROMPT} maxLength={QUERY_CHARACTERS} />
      </div>
      <Autocomplete.List className={styles.offers} aria-label="Offers">
        {(offer: Offer) => (
          <Autocomplete.Item
            key={offer.to}
            value={offer}
            onClick={() => {
              close();
              navigate(offer.to);
            }}
          >
            <offer.icon size={16} /> <span>{offer.label}</span> <small>{offer.about}</small>
          </Autocomplete.Item>
        )}
      </Autocomplete.List>
    </Autocomplete.Root>
  );
}
