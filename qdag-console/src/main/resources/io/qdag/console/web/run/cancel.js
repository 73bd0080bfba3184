import { html } from "../core/dom.js";
import { button } from "../widgets/buttons.js";
import { openDialog } from "../widgets/dialog.js";
import { cancelStored } from "./follow.js";

/** Cancels a durable run, after asking: it may be someone else's, and hours along. */
export function cancelButton({ id, graph }, onFailure) {
  const confirm = () =>
    openDialog(
      `Cancel this run of ${graph}?`,
      html("p", "The run ", html("code", id), " and its outside jobs are stopped. It cannot be resumed."),
      button("Cancel the run", () => cancelStored(id).catch(onFailure), { kind: "danger" }),
      "Keep it",
    );
  return button("Cancel", confirm, { symbol: "stop" });
}
