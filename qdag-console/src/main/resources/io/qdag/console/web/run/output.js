import { address, remember } from "../core/address.js";
import { html, replace } from "../core/dom.js";
import { write } from "../core/json.js";
import { duration } from "../core/words.js";
import { viewsOf } from "../values/result.js";
import { button, downloadButton } from "../widgets/buttons.js";
import { code } from "../widgets/code.js";
import { openDialog } from "../widgets/dialog.js";
import { badge, empty, notice, problem } from "../widgets/notices.js";
import { tabs } from "../widgets/tabs.js";
import { isLive } from "./model.js";
import { waterfall } from "./waterfall.js";

function saveAsTest({ fileName, text, refusal }) {
  openDialog(
    "Save as test",
    refusal
      ? html("p", refusal)
      : [
          html(
            "p",
            "What the sources answered is mocked, and this result is expected. Put the file in ",
            html("code", "tests/"),
            " and run ",
            html("code", "qdag test"),
            ". It holds real rows, so read it before you commit it.",
          ),
          code(text, "yaml"),
        ],
    !refusal && downloadButton("Download", fileName, () => text, "primary"),
  );
}

function noticesOf(run, choose) {
  const degraded = Object.entries(run.degraded ?? {});
  const failedNode = run.error?.node;
  return [
    run.stale &&
      notice(
        "degraded",
        "The gateway is not answering.",
        html("p", "This is the last known state. The run is saved, and goes on when a gateway is back."),
      ),
    run.status === "waiting" &&
      !run.stale &&
      notice(
        "waiting",
        "Asleep",
        html("p", "The run is saved and holds no thread. It wakes when its job ends, even if you close this page."),
      ),
    run.status === "failed" && problem(run.error, failedNode && button(`Show ${failedNode}`, () => choose(failedNode))),
    degraded.length > 0 &&
      notice(
        "degraded",
        "This result is degraded.",
        degraded.map(([path, reason]) => html("p", html("code", path), `: ${reason}`)),
      ),
  ];
}

/**
 * The card that shows how a run is going and what it gave.
 *
 * @param extraTabs tabs that are there whatever the run's state
 */
export function output({ graph, tab, choose, extraTabs = [], linksToRun = true }) {
  const views = tabs("Output", tab, (id) => remember({ tab: id }));
  const status = html("span.status", { role: "status" });
  const clock = html("span.muted.number");
  const actions = html("span.actions");
  const notices = html("div.notices");
  const timeline = waterfall(choose);
  let offered;
  let noted;

  function tabsOf(run) {
    const time = run?.nodes.size > 0 && {
      id: "waterfall",
      label: run.timed ? "Waterfall" : "Timeline",
      render: () => timeline.view,
    };
    if (run?.status !== "succeeded") {
      const [symbol, title, text] = !run
        ? ["play", "Nothing has run yet", "Run the graph to see its result, or click a node to see what it does."]
        : isLive(run)
          ? ["running", "Running", ""]
          : ["skipped", "No result", ""];
      return [time || { id: "result", label: "Result", render: () => empty(symbol, title, text) }];
    }
    const { table, chart } = viewsOf(run.result, graph);
    const json = () => [
      code(write(run.result, 2), "json"),
      html(
        "footer",
        downloadButton("JSON", `${graph}.json`, () => write(run.result, 2)),
      ),
    ];
    return [
      { id: "result", label: "Result", render: table },
      chart && { id: "chart", label: "Chart", render: chart },
      { id: "json", label: "JSON", render: json },
      time,
    ].filter(Boolean);
  }

  function update(run) {
    const stage = run && [isLive(run) || run.status, run.nodes.size > 0, run.timed].join();
    if (stage !== offered) views.set([...tabsOf(run), ...extraTabs]);
    offered = stage;
    if (!run) return;
    timeline.update(run);
    replace(clock, run.durationMs !== undefined && duration(run.durationMs));
    const news = [run.status, run.stale, run.id, Boolean(run.test)].join();
    if (news === noted) return;
    noted = news;
    replace(
      status,
      badge(run.status === "succeeded" && Object.keys(run.degraded ?? {}).length ? "degraded" : run.status),
    );
    replace(notices, noticesOf(run, choose));
    replace(
      actions,
      run.id && linksToRun && html("a.button.quiet", { href: address(["runs", run.id]) }, "Open run"),
      run.test && button("Save as test", () => saveAsTest(run.test), { symbol: "test" }),
    );
  }

  update(null);
  return {
    view: html("section.card.output", html("header", views.list, clock, status, actions), notices, views.panel),
    update,
  };
}
