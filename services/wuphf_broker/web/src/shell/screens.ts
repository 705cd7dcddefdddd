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

type ScreenEntry = { label: string; to: string; icon: LucideIcon };

export const DAILY_SCREENS: readonly ScreenEntry[] = [
  { label: "Inbox", to: INBOX_URL, icon: Inbox },
  { label: "Tasks", to: taskUrl(), icon: SquareKanban },
  { label: "Wiki", to: WIKI_URL, icon: BookOpen },
  { label: "Skills", to: skillUrl(), icon: GraduationCap },
  { label: "Team", to: agentUrl(), icon: Users },
];

export const UPKEEP_SCREENS: readonly ScreenEntry[] = [
  { label: "Usage", to: USAGE_URL, icon: ChartColumn },
  { label: "Health", to: HEALTH_URL, icon: HeartPulse },
  { label: "Settings", to: settingsUrl(), icon: Settings },
];

/** All that the command palette offers. */
export const SCREENS: readonly ScreenEntry[] = [...DAILY_SCREENS, ...UPKEEP_SCREENS];
