// Starts runs and reports their progress to a listener, in the shape of model.js.
import { Problem, get, lines, path, poll, read, request } from "../core/api.js";
import { headersOf } from "../form/curl.js";
import { fromStore, fromTrace, isAtWork, isLive } from "./model.js";

export const cancelStored = (id) => request("DELETE", path`v1/runs/${id}`);

/** A durable run as it is now. Its values may be large, so an admin's page asks for them only to show one. */
export async function storedRun(id, caller, signal) {
  const loadValue = async (node) => (await get(path`v1/runs/${id}?values=true`, signal)).nodes[node]?.value;
  return fromStore(await get(path`v1/runs/${id}`, signal), caller.admin ? loadValue : undefined);
}

/** Follows a durable run to its end. It outlives gateways, so one that does not answer is asked again. */
export function followStored(id, caller, signal, listener, last) {
  return poll(400, signal, async () => {
    try {
      last = await storedRun(id, caller, signal);
    } catch (failure) {
      if (signal.aborted || failure.status < 500) throw failure;
      last = { ...last, stale: true };
    }
    listener(last);
    return isLive(last);
  });
}

async function runTraced(graph, asked, caller, signal, listener) {
  const response = await request("POST", path`v1/graphs/${graph}/watch`, {
    body: asked.input,
    headers: headersOf(asked),
    signal,
  });
  let known = {};
  let run;
  try {
    for await (const report of lines(response)) {
      known = { ...known, ...report };
      run = fromTrace(known);
      listener(run);
    }
  } catch (failure) {
    // A broken connection is a TypeError. What it means depends on how far the run had come.
    if (signal.aborted || !(failure instanceof TypeError)) throw failure;
  }
  // A run that woke in another process has gaps in its trace, which the store can fill.
  if (run && !isLive(run) && !(run.id && [...run.nodes.values()].some(isAtWork))) return;
  if (!run?.id) throw new Problem({ code: "UNREACHABLE", detail: "The connection ended before the run did." });
  await followStored(run.id, caller, signal, listener, run);
}

async function runPlainly(graph, asked, caller, signal, listener) {
  const start = performance.now();
  const response = await request("POST", path`v1/graphs/${graph}/execute?envelope=true`, { body: asked.input, signal });
  const reply = await read(response);
  const run = { status: "succeeded", ...reply, nodes: new Map(), durationMs: performance.now() - start };
  if (response.status === 202) await followStored(reply.id, caller, signal, listener, { ...run, status: "waiting" });
  else listener(run);
}

export const runGraph = (graph, asked, caller, signal, listener) =>
  (caller.admin ? runTraced : runPlainly)(graph, asked, caller, signal, listener);
