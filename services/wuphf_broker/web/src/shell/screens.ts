import {
  BookOpen,
  ChartColumn,
  GraduationCap,
  HeartPulse,
  Inbox,
  type LucideIcon,
  Settings,
  SquareKanban,
  Users,
} from "lucide-react";
import {
  agentUrl,
  HEALTH_URL,
  INBOX_URL,
  settingsUrl,
  skillUrl,
  taskUrl,
  USAGE_URL,
  WIKI_URL,
} from "../routes";
import type { Role } from "../session/role";

type ScreenEntry = { label: string; to: string; icon: LucideIcon; needs?: Role };

export const DAILY_SCREENS: readonly ScreenEntry[] = [
  { label: "Inbox", to: INBOX_URL, icon: Inbox, needs: "member" },
  { label: "Tasks", to: taskUrl(), icon: SquareKanban },
  { label: "Wiki", to: WIKI_URL, icon: BookOpen },
  { label: "Skills", to: skillUrl(), icon: GraduationCap, needs: "owner" },
  { label: "Team", to: agentUrl(), icon: Users, needs: "owner" },
];

export const UPKEEP_SCREENS: readonly ScreenEntry[] = [
  { label: "Usage", to: USAGE_URL, icon: ChartColumn, needs: "owner" },
  { label: "Health", to: HEALTH_URL, icon: HeartPulse, needs: "owner" },
  { label: "Settings", to: settingsUrl(), icon: Settings, needs: "owner" },
];

/** All that the command palette offers. */
export const SCREENS: readonly ScreenEntry[] = [...DAILY_SCREENS, ...UPKEEP_SCREENS];
