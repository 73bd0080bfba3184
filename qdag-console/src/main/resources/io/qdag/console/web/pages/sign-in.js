import { hasCredential, setCredential } from "../core/api.js";
import { html } from "../core/dom.js";

export function signInPage(done) {
  const wasRefused = hasCredential();
  setCredential(null);
  const input = html("input", {
    id: "credential",
    type: "password",
    autocomplete: "off",
    autofocus: true,
    required: true,
    pattern: "[ -~]+",
    title: "A key or token has only ASCII characters.",
  });

  function submit(event) {
    event.preventDefault();
    setCredential(input.value.trim());
    done();
  }

  const view = html(
    "form.card.sign-in",
    { onsubmit: submit },
    html("img", { src: "console/icon.svg", alt: "" }),
    html("h1", "Sign in to QDAG"),
    html(
      "div.field",
      html("label", { for: input.id }, "API key or token"),
      input,
      wasRefused && html("p.complaint", { role: "alert" }, "That credential is unknown or has expired."),
    ),
    html("button.button.primary", "Sign in"),
    html("p.help", "It is kept for this tab only, and sent only to this gateway."),
  );
  return { title: "Sign in", view };
}
