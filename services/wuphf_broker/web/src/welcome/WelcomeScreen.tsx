import { Check } from "lucide-react";
import { useEffect, useRef } from "react";
import { useSearchParams } from "react-router";
import { ConnectionBanner } from "../live/ConnectionBanner";
import { useLiveOffice } from "../live/useLiveOffice";
import { ThemeSwitch } from "../shell/ThemeSwitch";
import { Problem } from "../ui/Badge";
import { Button } from "../ui/Button";
import { PRODUCT } from "../ui/brand";
import logo from "../ui/logo.svg";
import { CompanyStep } from "./CompanyStep";
import { MessageStep } from "./MessageStep";
import { ModelStep } from "./ModelStep";
import { ScanStep } from "./ScanStep";
import { TeamStep } from "./TeamStep";
import { useEnterOffice } from "./useEnterOffice";
import styles from "./WelcomeScreen.module.css";

const STEPS = [
  {
    name: "Company",
    title: "Welcome to your office",
    lead: "Tell your AI team who they work for. You can change any of it later.",
    Body: CompanyStep,
  },
  {
    name: "Team",
    title: "Pick your team",
    lead: "You post a goal, the lead splits it into tasks, and the others do them.",
    Body: TeamStep,
  },
  {
    name: "Model",
    title: "Give them a model",
    lead: "Agents run on your own login, key or server. An idle office calls no model.",
    Body: ModelStep,
  },
  {
    name: "Knowledge",
    title: "Let them read up",
    lead: "Your website and files become wiki pages, with every claim cited.",
    Body: ScanStep,
  },
  {
    name: "Hello",
    title: "Say hello",
    lead: "Ask a question, or set a first goal.",
    Body: MessageStep,
  },
] as const;

export function WelcomeScreen() {
  const connection = useLiveOffice();
  const [address, setAddress] = useSearchParams();
  const step = STEPS.find(({ name }) => name.toLowerCase() === address.get("step")) ?? STEPS[0];
  const position = STEPS.indexOf(step);
  const skip = useEnterOffice();
  const heading = useRef<HTMLHeadingElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the button that had the focus goes with its step
  useEffect(() => heading.current?.focus(), [step]);

  const moveBy = (steps: number) => () =>
    setAddress({ step: (STEPS[position + steps] ?? step).name.toLowerCase() });

  return (
    <div className={styles.welcome}>
      <title>{`${step.title} · ${PRODUCT}`}</title>
      <header className={styles.rail}>
        <span className={styles.brand}>
          <img src={logo} alt="" width={32} height={32} /> {PRODUCT}
        </span>
        <p className={styles.pitch}>An open office for AI agents, with a shared brain.</p>
        <ol className={styles.steps} aria-label="Steps">
          {STEPS.map(({ name }, index) => (
            <li
              key={name}
              aria-current={index === position ? "step" : undefined}
              data-past={index < position}
            >
              <span className={styles.number} aria-hidden>
                {index < position ? <Check size={14} strokeWidth={3} /> : index + 1}
              </span>
              <span className={styles.name}>{name}</span>
            </li>
          ))}
        </ol>
        <span className={styles.theme}>
          <ThemeSwitch />
        </span>
      </header>
      <main className={styles.main}>
        <ConnectionBanner connection={connection} />
        <div className={styles.skip}>
          <Problem error={skip.error} />
          <Button tone="quiet" onClick={() => skip.enter()}>
            Skip setup
          </Button>
        </div>
        <div className={styles.step} key={step.name}>
          <hgroup>
            <h1 ref={heading} tabIndex={-1}>
              {step.title}
            </h1>
            <p>{step.lead}</p>
          </hgroup>
          <step.Body
            next={moveBy(1)}
            back={
              <Button tone="quiet" onClick={moveBy(-1)}>
                Back
              </Button>
            }
          />
        </div>
      </main>
    </div>
  );
}
