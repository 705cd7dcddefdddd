import { Link } from "react-router";
import { useRead } from "../api/client";
import { Actor } from "../office/Actor";
import { pageViewUrl } from "../routes";
import { When } from "../ui/format";
import { List, Muted, Row, Stack } from "../ui/Layout";
import { Awaiting } from "../ui/Notice";
import { isMarkdown } from "./catalog";

const COMMITS = 100;
const NAMED_PATHS = 3;

export function RecentChanges() {
  const audit = useRead("get", "/api/wiki/audit", { params: { query: { limit: COMMITS } } });
  if (!audit.data) return <Awaiting query={audit} />;
  return (
    <List>
      {audit.data.entries.map(({ commit, actor, time, subject, paths }) => (
        <li key={commit}>
          <Stack gap="small">
            <Row justify="between">
              <span>{subject}</span>
              <Muted>
                <Actor actor={actor} /> · <When at={time} />
              </Muted>
            </Row>
            {paths
              .filter(isMarkdown)
              .slice(0, NAMED_PATHS)
              .map((path) => (
                <Muted key={path}>
                  <Link to={pageViewUrl(path, "history")}>{path}</Link>
                </Muted>
              ))}
          </Stack>
        </li>
      ))}
    </List>
  );
}
