// Says why a command was refused, and offers in place what would mend it: an override, or a missing die.
import { element, part } from "./dom.js";
import { facePad, MOST_SIDES } from "./faces.js";

export function explain(slot, problem, body, again) {
  const refusal = part("refusal", problem.detail);
  const mended = body && structuredClone(body);
  const outer = mended?.commands?.[problem.index] ?? mended;
  const command = outer?.type === "amend" ? outer.command : outer;
  const { needs } = problem;
  if (again && problem.soft && "gm" in document.body.dataset) {
    refusal.append(overrideForm((reason) => again(Object.assign(command, { override: reason }) && mended)));
  } else if (again && needs && !(needs.sides > MOST_SIDES) && command.type !== "roll") {
    const fill = (faces) => {
      const field = needs.field.split(".").at(-1);
      partOf(command, needs.character)[field] = field.endsWith("dice") ? faces : faces[0];
      again(mended);
    };
    const pad = facePad({ ...needs, asks: needs.field === "dice" ? "other" : needs.field }, fill);
    // A die that was earned, or faces that were left to be tapped, are no mistake, so they are only asked for.
    const isMistake = problem.code !== "die_missing" && partOf(command, needs.character).dice?.length;
    if (!isMistake) refusal.replaceChildren(nameOf(needs.character));
    refusal.append(pad);
  }
  slot.replaceChildren(refusal);
  refusal.scrollIntoView({ block: "nearest" });
  if (slot.closest("dialog")) refusal.querySelector("input, button")?.focus();
}

function partOf(command, character) {
  const parts = Object.values(command).filter((value) => value?.character === character && "dice" in value);
  return parts[0] ?? command;
}

/** Two characters can roll in one command, and the form that gives it has both their names. */
function nameOf(character) {
  const choice = document.querySelector(`[name$="character"][value="${character}"] + span, option[value='"${character}"']`);
  return choice ? element("strong", choice.textContent) : "";
}

function overrideForm(allow) {
  const form = part("override");
  const reason = form.querySelector("input");
  const submit = () => allow(reason.value.trim() || reason.defaultValue);
  form.querySelector("button").onclick = submit;
  reason.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    submit();
  };
  return form;
}

export function refusalSlot(form) {
  let slot = form.querySelector("[data-refusal]");
  if (!slot?.isConnected || slot.closest("dialog:not([open])")) {
    // A form that is only a button has no room, and one that was closed meanwhile cannot be seen.
    const notice = part("toast", "");
    slot = notice.querySelector("[data-text]");
    notice.querySelector("[data-dismiss]").onclick = () => notice.remove();
    document.getElementById("toast").replaceChildren(notice);
  }
  return slot;
}
