import "@xyflow/react/dist/base.css";
import {
  Background,
  Controls,
  type Edge,
  Handle,
  MarkerType,
  type Node,
  type NodeProps,
  Position,
  ReactFlow,
} from "@xyflow/react";
import { Waypoints } from "lucide-react";
import { Link } from "react-router";
import { useRead } from "../api/client";
import type { Schemas } from "../api/types";
import { inWords } from "../ui/format";
import { Muted } from "../ui/Layout";
import { Awaiting, Notice } from "../ui/Notice";
import styles from "./EntityGraph.module.css";
import { type EntityRef, useEntities } from "./facts";

const MOST_A_SIDE = 15;
const [COLUMN_PX, ROW_PX] = [330, 76];

type EntityNode = Node<{ name: string; kind: string; url?: string }>;
type Neighbour = EntityRef & { predicates: Set<string> };

/** What points at an entity stands to its left, and what it points at to its right. */
export function EntityGraph({ entity }: { entity: EntityRef }) {
  const read = useRead("get", "/api/entity/graph", { params: { query: { ...entity, direction: "in" } } });
  const onward = useRead("get", "/api/entity/graph", { params: { query: { ...entity, direction: "out" } } });
  const describe = useEntities();
  if (!read.data) return <Awaiting query={read} />;
  if (!onward.data) return <Awaiting query={onward} />;

  const sides = [
    { x: -COLUMN_PX, all: neighbours(read.data.edges, "from") },
    { x: COLUMN_PX, all: neighbours(onward.data.edges, "to") },
  ];
  const nodes: EntityNode[] = [
    { id: "centre", position: { x: 0, y: 0 }, data: { name: describe(entity).name, kind: entity.kind } },
  ];
  const edges: Edge[] = [];
  for (const { x, all } of sides) {
    for (const [row, other] of all.slice(0, MOST_A_SIDE).entries()) {
      const id = `${x} ${row}`;
      const { name, graphUrl: url } = describe(other);
      const y = (row - (Math.min(all.length, MOST_A_SIDE) - 1) / 2) * ROW_PX;
      const [source, target] = x < 0 ? [id, "centre"] : ["centre", id];
      const label = [...other.predicates].map(inWords).join(", ").toLowerCase() || "mentions";
      nodes.push({ id, position: { x, y }, data: { name, kind: other.kind, url } });
      edges.push({
        id,
        source,
        target,
        label,
        ariaLabel: `${name}: ${label}`,
        markerEnd: { type: MarkerType.ArrowClosed },
      });
    }
  }
  if (!edges.length) {
    return (
      <Notice icon={Waypoints} title="No connections yet">
        <p>They come from facts that name another entity, and from links in the page.</p>
      </Notice>
    );
  }
  const leftOut = sides.reduce((sum, { all }) => sum + Math.max(0, all.length - MOST_A_SIDE), 0);
  return (
    <div className={styles.graph}>
      <ReactFlow
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        nodeOrigin={[0.5, 0.5]}
        fitView
        fitViewOptions={{ maxZoom: 1.1 }}
        minZoom={0.3}
        nodesConnectable={false}
        nodesDraggable={false}
        nodesFocusable={false}
        edgesFocusable={false}
      >
        <Background />
        <Controls showInteractive={false} />
      </ReactFlow>
      {leftOut > 0 && <Muted>{leftOut.toLocaleString()} more connections are not drawn.</Muted>}
    </div>
  );
}

function neighbours(edges: Schemas["Edge"][], end: "from" | "to"): Neighbour[] {
  const found = new Map<string, Neighbour>();
  for (const { [`${end}_kind` as const]: kind, [`${end}_slug` as const]: slug, predicate } of edges) {
    const other = found.get(`${kind}/${slug}`) ?? { kind, slug, predicates: new Set<string>() };
    if (predicate) other.predicates.add(predicate);
    found.set(`${kind}/${slug}`, other);
  }
  return [...found.values()].sort((a, b) => b.predicates.size - a.predicates.size);
}

function EntityBox({ data: { name, kind, url } }: NodeProps<EntityNode>) {
  return (
    <div className={styles.entity} data-centre={!url}>
      <Handle type="target" position={Position.Left} isConnectable={false} />
      {url ? <Link to={url}>{name}</Link> : name}
      <small>{kind}</small>
      <Handle type="source" position={Position.Right} isConnectable={false} />
    </div>
  );
}

const NODE_TYPES = { default: EntityBox };
