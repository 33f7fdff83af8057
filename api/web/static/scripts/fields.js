// Reads a form as JSON. A control's name is its dotted path, and `[]` at the end adds it to a list.
// Within `data-row="PATH"`, the path goes on through whatever is typed into that row's `data-key`.
import { on, words } from "./dom.js";

const whole = (text) => (/^[-+−]?\d+$/.test(text) ? Number(text.replace("−", "-")) : text);
const FUDGE = { "+": 1, "-": -1, "−": -1 };

// What cannot be read is sent as text, for the server to refuse by name.
const READERS = {
  text: (text) => text,
  number: whole,
  negative: (text) => -whole(text),
  money: (text) => text.replace(",", "."),
  numbers: (text) => text.split(/[\s,;]+/).filter(Boolean).map((each) => FUDGE[each] ?? whole(each)),
  lines: (text) => text.split("\n").map((line) => line.trim()).filter(Boolean),
  time: (text) => new Date(text).toISOString(),
  json(text) {
    try {
      return /^(["[{]|true$|false$|null$)/.test(text) ? JSON.parse(text) : whole(text);
    } catch {
      return text;
    }
  },
};

export function read(form, submitter) {
  const sent = Object.create(null);
  for (const key of form.querySelectorAll("[data-key]:enabled")) {
    if (key.value.trim()) put(sent, rowPath(key.closest("[data-row]")), null);
  }
  const controls = [...form.elements].filter((each) => each.matches(":enabled:not(button, fieldset)"));
  for (const control of [...controls, submitter]) {
    const value = control?.name ? valueOf(control) : undefined;
    if (value !== undefined) put(sent, pathOf(control), value);
  }
  return sent;
}

export function valueOf(control) {
  if (control.matches("[type=checkbox], [type=radio]") && !control.checked) return undefined;
  if (control.type === "checkbox" && !control.hasAttribute("value")) return true;
  const text = control.type === "hidden" ? control.value : control.value.trim();
  if (text === "" || text === control.dataset.unless) return undefined;
  return READERS[control.dataset.as ?? (control.type === "number" ? "number" : "text")](text);
}

function rowPath(row) {
  return [...row.dataset.row.split("."), row.querySelector("[data-key]").value.trim()];
}

function pathOf(control) {
  const row = control.closest("[data-row]");
  const own = control.name.replace(/\[]$/, "").split(".").filter(Boolean);
  return Object.assign([...(row ? rowPath(row) : []), ...own], { isList: control.name.endsWith("[]") });
}

function put(sent, path, value) {
  const holder = path.slice(0, -1).reduce((within, key) => (within[key] ??= Object.create(null)), sent);
  if (path.isList) (holder[path.at(-1)] ??= []).push(value);
  else holder[path.at(-1)] = value;
}

on("click", "[data-add-row]", (button) => {
  const last = button.previousElementSibling;
  const row = last.cloneNode(true);
  for (const control of row.querySelectorAll("input, select, textarea")) {
    if (control.type === "checkbox") control.checked = false;
    else control.value = "";
  }
  last.after(row);
  row.querySelector("[data-key]").focus();
});

// A name that is given twice would silently replace the first.
on("input", "[data-key]", (typed) => {
  const seen = new Set();
  for (const key of typed.closest("[data-row]").parentElement.querySelectorAll("[data-key]")) {
    const name = key.value.trim();
    key.setCustomValidity(name && seen.has(name) ? words.twice : "");
    seen.add(name);
  }
});
