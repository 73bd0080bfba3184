import { html } from "../core/dom.js";
import { icon } from "./icons.js";

/** A state of a node or run, told by its symbol and name as well as its colour. */
export const badge = (state) => html("span.badge", { "data-state": state }, icon(state), state);

export const empty = (symbol, title, text) =>
  html("div.empty", html("span", icon(symbol)), html("strong", title), html("p", text));

export const notice = (state, title, ...content) =>
  html(
    "div.notice",
    { "data-state": state, role: state === "failed" ? "alert" : "status" },
    icon(state === "failed" ? "alert" : state),
    html("div", html("strong", title), content),
  );

/** A problem document, or anything thrown. Only admins are sent a diagnostic. */
export function problem(failure, ...actions) {
  const { code, node, hint, diagnostic, requestId } = failure;
  const facts = [typeof code === "string" && code, node && `in ${node}`, requestId && `request ${requestId}`];
  return notice(
    "failed",
    failure.detail ?? failure.message,
    diagnostic?.file ? html("pre.excerpt", { tabindex: 0 }, diagnostic.text) : hint && html("p", hint),
    html("p.facts", facts.filter(Boolean).join(" · ")),
    actions,
  );
}
