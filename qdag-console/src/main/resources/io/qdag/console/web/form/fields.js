// One control for each property of an input schema. `get` gives undefined when the control is left empty.
import { html, replace } from "../core/dom.js";
import { isNumber, parse, write } from "../core/json.js";
import { text } from "../values/tables.js";
import { iconButton } from "../widgets/buttons.js";

const SCALARS = ["string", "integer", "number"];

export function typeName(schema) {
  if (schema.enum) return "choice";
  return schema.type === "array" && SCALARS.includes(schema.items?.type)
    ? `list of ${schema.items.type}s`
    : [schema.type ?? "JSON"].flat().join(" or ");
}

export function parsed(typed, complaint = "This is not JSON.") {
  try {
    return parse(typed);
  } catch {
    throw new Error(complaint);
  }
}

function scalar(typed, type) {
  if (type === "string") return typed;
  const complaint = `“${typed}” is not a number such as 1200 or 0.5.`;
  const number = parsed(typed, complaint);
  if (!isNumber(number)) throw new Error(complaint);
  return number;
}

function choice(schema) {
  const values = schema.enum ?? [true, false];
  const blank = schema.default === undefined ? "—" : `${text(schema.default)} (default)`;
  const control = html(
    "select",
    html("option", blank),
    values.map((value) => html("option", text(value))),
  );
  return {
    control,
    get: () => values[control.selectedIndex - 1],
    set: (given) => (control.selectedIndex = values.findIndex((value) => write(value) === write(given)) + 1),
  };
}

/** Never `type=number`, whose value is a double, and is empty when it holds a typing mistake. */
function line(schema) {
  const example = schema.default ?? schema.examples?.[0];
  const placeholder = example === undefined ? (schema.format === "date" ? "YYYY-MM-DD" : null) : text(example);
  const control = html("input", {
    placeholder: schema.default === undefined && example !== undefined ? `e.g. ${placeholder}` : placeholder,
    spellcheck: "false",
  });
  return {
    control,
    get: () => (control.value === "" ? undefined : scalar(control.value, schema.type)),
    set: (value) => (control.value = value === undefined ? "" : text(value)),
  };
}

/** Enter ends an item. A comma does not, since an item may hold one. */
function list(schema) {
  let items = [];
  const chips = html("span.chips");
  const control = html("input", { spellcheck: "false", onkeydown: edit });

  function draw() {
    const chip = (item, index) =>
      html(
        "span.chip",
        item,
        iconButton("close", `Remove ${item}`, () => change(items.toSpliced(index, 1))),
      );
    replace(chips, items.map(chip));
    const fallback = Array.isArray(schema.default) && schema.default.map(text).join(" · ");
    control.placeholder = items.length ? "" : fallback || "Enter adds an item";
  }

  function change(changed) {
    items = changed;
    draw();
    control.focus();
    control.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function edit(event) {
    if (event.key === "Enter" && control.value && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      const typed = control.value;
      control.value = "";
      change([...items, typed]);
    } else if (event.key === "Backspace" && !control.value) {
      change(items.slice(0, -1));
    }
  }

  return {
    control,
    view: html("div.list-input", chips, control),
    get() {
      const all = control.value ? [...items, control.value] : items;
      return all.length ? all.map((item) => scalar(item, schema.items.type)) : undefined;
    },
    set(value) {
      items = Array.isArray(value) ? value.map(text) : [];
      control.value = "";
      draw();
    },
  };
}

export function jsonField(schema, indent) {
  const placeholder = schema.default === undefined ? "JSON" : write(schema.default);
  const control = html("textarea", { rows: 1, placeholder, spellcheck: "false" });
  return {
    control,
    wide: true,
    get: () => (control.value.trim() ? parsed(control.value) : undefined),
    set: (value) => (control.value = write(value, indent) ?? ""),
  };
}

export function fieldFor(schema) {
  if (schema.enum || schema.type === "boolean") return choice(schema);
  if (SCALARS.includes(schema.type)) return line(schema);
  return schema.type === "array" && SCALARS.includes(schema.items?.type) ? list(schema) : jsonField(schema);
}
