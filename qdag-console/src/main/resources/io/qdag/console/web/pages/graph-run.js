import { remember } from "../core/address.js";
import { html, replace } from "../core/dom.js";
import { write } from "../core/json.js";
import { curl } from "../form/curl.js";
import { inputForm } from "../form/input-form.js";
import { explorer } from "../run/explorer.js";
import { cancelStored, runGraph } from "../run/follow.js";
import { isAtWork, isLive } from "../run/model.js";
import { output } from "../run/output.js";
import { button } from "../widgets/buttons.js";
import { code } from "../widgets/code.js";
import { icon } from "../widgets/icons.js";
import { problem } from "../widgets/notices.js";

/** Where a graph is given an input and run. Opening an address fills the form, and never starts a run. */
export function runView({ graph, layout, query, caller, signal }) {
  const form = inputForm(graph.input, query.get("input") ?? "", caller.admin);
  const command = html("div");
  const outdated = html("span.help");
  const trouble = html("div");
  const submit = html(
    "button.button.primary",
    { disabled: graph.internal, title: "Run (Ctrl+Enter)" },
    icon("play"),
    "Run",
  );
  const stop = button("Cancel", cancel, { symbol: "stop", hidden: true });
  const result = output({
    graph: graph.name,
    tab: query.get("tab"),
    choose: (path) => board.choose(path),
    extraTabs: [{ id: "curl", label: "curl", render: () => command }],
  });
  const card = html(
    "form.card.input",
    { onsubmit: start, oninput: noteInput, novalidate: true },
    html(
      "header",
      html("h2", "Input"),
      graph.internal ? html("span.help", "Only other graphs and tests can run this one.") : outdated,
      form.actions,
      stop,
      submit,
    ),
    form.view,
    trouble,
  );
  const board = explorer({ graph: graph.name, layout, selected: query.get("node"), signal }, [card, result.view]);
  let run = null;
  let ranWith = null;
  let attempt;

  function noteInput(event) {
    const asked = form.read(false);
    replace(command, asked ? code(curl(graph.name, asked), "shell") : html("p.muted", "The input has a mistake."));
    replace(outdated, ranWith && write(asked) !== ranWith && "Changed since the run below.");
    if (event && asked) remember({ input: write(asked.input) === "{}" ? null : write(asked.input) });
  }

  function show(latest) {
    run = latest;
    stop.hidden = !isLive(run);
    submit.setAttribute("aria-disabled", isLive(run));
    result.update(run);
    board.update(run);
  }

  /** Ends the run on this page when the gateway has not said how it ended. */
  function abandon(status, error) {
    const stopped = ([path, node]) => [path, isAtWork(node) ? { ...node, state: "cancelled" } : node];
    show({ ...run, status, error, nodes: new Map([...run.nodes].map(stopped)) });
  }

  async function start(event) {
    event.preventDefault();
    if (isLive(run) || graph.internal) return;
    const asked = form.read(true);
    if (!asked) return board.close();
    ranWith = write(asked);
    noteInput(event);
    attempt?.abort();
    attempt = new AbortController();
    const either = AbortSignal.any([signal, attempt.signal]);
    show({ status: "running", nodes: new Map() });
    try {
      await runGraph(graph.name, asked, caller, either, show);
    } catch (failure) {
      if (either.aborted) return;
      abandon("failed", failure);
      board.close();
    }
  }

  async function cancel() {
    replace(trouble);
    if (run.id) return cancelStored(run.id).catch((failure) => replace(trouble, problem(failure)));
    attempt.abort();
    abandon("cancelled");
  }

  addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && start(event), {
    signal,
  });
  noteInput();
  return { view: board.view, isBusy: () => isLive(run) };
}
