// Forms with `data-command` give their command through the outbox. With `data-preview` they show its outcome first.
import { on, part, signal, toast } from "./dom.js";
import { read, valueOf } from "./fields.js";
import { ask, parsed } from "./http.js";
import { refresh } from "./live.js";
import { send } from "./outbox.js";
import { explain, refusalSlot } from "./refusals.js";

const DOUBLE_TAP = 600;
const { api, pages } = document.body.dataset;
let latest = {};

export function commandOf(form, submitter) {
  const command = { type: form.dataset.command, ...read(form, submitter) };
  for (const choice of form.querySelectorAll("[data-conflict] select")) {
    const field = choice.value === "void" && command.type === "void" ? "entries" : choice.value;
    if (field) (command[field] ??= []).push(Number(choice.parentElement.dataset.conflict));
  }
  const { each } = form.dataset;
  return each && command[each] ? { commands: command[each].map((one) => ({ ...command, [each]: one })) } : command;
}

export async function give(form, body, detail = "") {
  const json = JSON.stringify(body);
  const isRepeat = json === latest.json && performance.now() - latest.at < DOUBLE_TAP;
  if (isRepeat || form.hasAttribute("aria-busy")) return;
  latest = { json, at: performance.now() };
  form.setAttribute("aria-busy", "true");
  form.previewTurn = null;
  form.querySelector("[data-refusal]")?.replaceChildren();
  const title = (form.querySelector("h1, h2") ?? form.querySelector("button")).textContent;
  const names = [...form.querySelectorAll("[data-names] :checked + span")].map((each) => each.textContent);
  const label = [form.dataset.label ?? title.trim(), names.join(", "), detail].filter(Boolean).join(" · ");
  const { entry, problem } = await send(body, label);
  form.removeAttribute("aria-busy");
  if (problem) {
    latest = {};
    signal(form, "ledger:refused");
    return refuse(form, problem, body);
  }
  form.reset();
  form.querySelector("[data-outcome]")?.replaceChildren();
  form.closest("dialog")?.close();
  if (entry && form.dataset.next && !form.closest("dialog")) {
    form.setAttribute("aria-busy", "true");
    location.assign(form.dataset.next.replace("*", entry.events?.[0]?.character ?? ""));
  }
}

async function refuse(form, problem, body) {
  explain(refusalSlot(form), problem, body, (mended) => give(form, mended));
  const list = form.querySelector("[data-conflicts]");
  for (const [index, cause] of list && problem.conflicts ? problem.causes.entries() : []) {
    const number = problem.conflicts[index];
    if (list.querySelector(`[data-conflict="${number}"]`)) continue;
    const conflict = part("conflict", `#${number}`);
    conflict.dataset.conflict = number;
    conflict.querySelector("[data-cause]").textContent = cause;
    list.append(conflict);
    ask(`${api}/entries/${number}`).then(({ json }) => conflict.querySelector("[data-text]").append(` ${json?.summary ?? ""}`));
  }
}

/** A sheet from paper is a creation and its adjustments, stored together or not at all. */
async function withAdjustments(form, command) {
  const given = [...form.querySelectorAll("[data-adjust]:enabled")].filter((each) => valueOf(each) !== undefined);
  if (!given.length) return command;
  // The server makes the id from the name, so it is asked which.
  const { json, problem } = await ask(`${api}/commands?dry_run=true`, { method: "POST", body: command });
  if (problem) return explain(refusalSlot(form), problem);
  const common = { type: "adjust", character: json.events[0].character, reason: command.override };
  return { commands: [command, ...given.map((each) => ({ ...common, field: each.dataset.adjust, value: valueOf(each) }))] };
}

on("submit", "form[data-command]", async (form, event) => {
  event.preventDefault();
  const body = await withAdjustments(form, commandOf(form, event.submitter));
  const { amount, by, text, expression } = body?.commands?.[0] ?? body ?? {};
  if (body) give(form, body, amount ?? by ?? text?.slice(0, 60) ?? expression);
});

async function preview(form) {
  const body = commandOf(form);
  const turn = (form.previewTurn = Symbol());
  const { text, problem } = await ask(`${pages}/preview`, { method: "POST", body });
  if (turn !== form.previewTurn) return;
  form.querySelector("[data-outcome]").replaceChildren(...(problem ? [] : parsed(text).body.children));
  if (problem) {
    const typing = document.activeElement;
    refuse(form, problem, body);
    typing.focus();
  } else form.querySelector("[data-refusal]").replaceChildren();
}

function previewAll() {
  for (const form of document.querySelectorAll("form[data-preview]")) {
    const isInUse = form.hasAttribute("aria-busy") || form.querySelector("[data-refusal]:focus-within");
    if (!form.closest("dialog:not([open])") && !isInUse) preview(form);
  }
}

on("change", "form[data-preview]", (form, { target }) => target.closest("[data-refusal]") || preview(form));
on("click", "[data-preview-now]", ({ form }) => form.reportValidity() && preview(form));
document.addEventListener("ledger:opened", previewAll);
document.addEventListener("ledger:refreshed", previewAll);
previewAll();
// The Back button can bring a page back just as it was left.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) for (const form of document.forms) form.removeAttribute("aria-busy");
});

document.addEventListener("ledger:recorded", ({ detail: entries }) => {
  const [first] = entries;
  const mayUndo = "gm" in document.body.dataset || (entries.length === 1 && first.meta && !first.meta.dice.length);
  toast(entries.map((entry) => entry.summary).join("; "), mayUndo && `${pages}/entries/${first.number}/undo?whole=true`);
  refresh();
});
