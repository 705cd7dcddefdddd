import { Moon, Sun, SunMoon } from "lucide-react";
import { useLayoutEffect } from "react";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { IconButton } from "../ui/Button";

const THEMES = {
  system: { icon: SunMoon, next: "light" },
  light: { icon: Sun, next: "dark" },
  dark: { icon: Moon, next: "system" },
} as const;

type Preference = { theme: keyof typeof THEMES };

const usePreference = create<Preference>()(
  persist((): Preference => ({ theme: "system" }), { name: "wuphf.theme" }),
);

export function ThemeSwitch() {
  const { theme } = usePreference();
  const { icon, next } = THEMES[theme];
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);
  return (
    <IconButton
      icon={icon}
      label={`Theme: ${theme}. Switch to ${next}`}
      onClick={() => usePreference.setState({ theme: next })}
    />
  );
}
