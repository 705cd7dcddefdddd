import { Lightbulb } from "lucide-react";
import { Link } from "react-router";
import { api, bodyOf, useRead } from "../api/client";
import { useAction } from "../api/useAction";
import { pageUrl } from "../routes";
import { Badge } from "../ui/Badge";
import { inWords } from "../ui/format";
import { List, Muted, Row, Stack } from "../ui/Layout";
import { Awaiting, Notice } from "../ui/Notice";
import { Round } from "./Round";

export function Insights() {
  const read = useRead("get", "/api/insights");
  const looking = useAction(
    (_: void, headers) => bodyOf(api.POST("/api/insights/consolidate", { headers })),
    ["/api/insights"],
  );
  if (!read.data) return <Awaiting query={read} />;
  return (
    <Stack gap="large">
      {!read.data.insights.length && (
        <Notice icon={Lightbulb} title="No insights yet">
          <p>The office looks for patterns once it has new facts or failed runs.</p>
        </Notice>
      )}
      <List>
        {read.data.insights.map(({ id, kind, text, evidence }) => (
          <li key={id}>
            <Stack gap="small">
              <p>{text}</p>
              <Row>
                <Badge>{inWords(kind)}</Badge>
                {evidence.map(({ id, about, path, line }) => (
                  <Muted key={id}>
                    <Link to={pageUrl(path, { line })}>{about}</Link>
                  </Muted>
                ))}
              </Row>
            </Stack>
          </li>
        ))}
      </List>
      <Round label="Look for patterns now" action={looking} />
    </Stack>
  );
}
