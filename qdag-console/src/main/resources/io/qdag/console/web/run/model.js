// One shape for a run, whether it comes from a trace or from the store of durable runs:
// {status, nodes: Map of path to {state, ...}, id?, durationMs?, result?, degraded?, error?, test?}

export const isLive = (run) => run?.status === "running" || run?.status === "waiting";

export const hasStarted = (node) => node !== undefined && node.state !== "skipped" && node.state !== "pending";

export const isAtWork = (node) => node.state === "running" || node.state === "waiting";

/** The part of a path that names its call, such as `perState[2]/`. */
export const callOf = (path) => path.slice(0, path.lastIndexOf("/") + 1);

/** The path of the node that made a call. */
export const callerOf = (call) => call.replace(/(#\d+)?(\[\d+])?\/$/, "");

export function stateOf(run, path) {
  if (!run?.nodes.size) return undefined;
  // A run with very many nodes reports only some, so nothing is known of the rest.
  const unreported = run.omitted > 0 ? undefined : isLive(run) ? "pending" : "skipped";
  return run.nodes.get(path)?.state ?? unreported;
}

/** A node that waits for a call or a branch is asleep if everything at work under it is. */
function spreadSleep(run) {
  if (run.status !== "waiting") return run;
  run.nodes.forEach((node) => isAtWork(node) && (node.state = "waiting"));
  return run;
}

export function fromTrace({ trace, ...frame }) {
  const stateIn = ({ status, cached }) => {
    if (status === "skipped" && isLive(frame)) return "pending";
    return status === "done" && cached ? "cached" : status;
  };
  return spreadSleep({
    ...frame,
    timed: true,
    omitted: trace.omitted,
    durationMs: Number(isLive(frame) ? frame.elapsedMs : trace.durationMs),
    nodes: new Map(trace.nodes.map((node) => [node.path, { ...node, state: stateIn(node) }])),
  });
}

const PHASES = { retrying: "waiting", following: "running", calling: "running" };

/** @param loadValue gives a promise of a node's value, which the store's reports leave out */
export function fromStore(stored, loadValue) {
  const start = Date.parse(stored.createdAt);
  const node = ([path, { state, attempt, since, ...rest }]) => [
    path,
    {
      ...rest,
      path,
      state: Object.hasOwn(stored.degraded ?? {}, path) ? "degraded" : (PHASES[state] ?? state),
      attempts: attempt,
      sinceMs: Math.max(0, Date.parse(since) - start),
      error: stored.error?.node === path ? { code: stored.error.code, message: stored.error.detail } : undefined,
    },
  ];
  return spreadSleep({
    ...stored,
    loadValue,
    durationMs: Math.max(0, (isLive(stored) ? Date.now() : Date.parse(stored.updatedAt)) - start),
    nodes: new Map(Object.entries(stored.nodes ?? {}).map(node)),
  });
}
