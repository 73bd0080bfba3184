import { html, replace } from "../core/dom.js";
import { icon } from "./icons.js";

export const button = (label, onclick, { symbol, kind = "plain", ...attributes } = {}) =>
  html(`button.button.${kind}`, { type: "button", onclick, ...attributes }, symbol && icon(symbol), label);

export const iconButton = (symbol, label, onclick) =>
  html("button.button.quiet.square", { type: "button", onclick, title: label, "aria-label": label }, icon(symbol));

/** Browsers offer the clipboard only over HTTPS or on localhost, so elsewhere there is no button. */
export function copyButton(text) {
  const copy = iconButton("copy", "Copy", async () => {
    await navigator.clipboard.writeText(text);
    replace(copy, icon("done"));
    setTimeout(() => replace(copy, icon("copy")), 1200);
  });
  return navigator.clipboard && copy;
}

/** @param text gives the file's content, when it is asked for */
export function downloadButton(label, fileName, text, kind = "quiet") {
  function download() {
    const href = URL.createObjectURL(new Blob([text()], { type: "application/octet-stream" }));
    html("a", { href, download: fileName }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
  return button(label, download, { symbol: "download", kind, title: `Download ${fileName}` });
}
