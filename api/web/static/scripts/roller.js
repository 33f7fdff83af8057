// The dialog for a test: it shows the chances, and takes real dice by their faces.
import { commandOf, give } from "./commands.js";
import { on } from "./dom.js";
import { facePad } from "./faces.js";
import { ask } from "./http.js";

function offerFaces(form, { sides, count }) {
  const slot = form.querySelector("[data-faces]");
  if (slot.dataset.faces === `${count}d${sides}`) return;
  slot.dataset.faces = `${count}d${sides}`;
  const record = (dice) => form.reportValidity() && give(form, { ...commandOf(form), dice }, dice.join(", "));
  slot.replaceChildren(facePad({ sides, count, asks: "dice" }, record));
}

async function weigh(form) {
  const turn = (form.chanceTurn = Symbol());
  const { json } = await ask(form.dataset.chances, { method: "POST", body: commandOf(form) });
  if (turn !== form.chanceTurn) return;
  for (const each of form.querySelectorAll("[data-chance]")) each.textContent = json?.chances[each.dataset.chance] ?? "";
  if (json?.dice) offerFaces(form, json.dice);
}

on("ledger:opened", "dialog:has(form[data-chances])", (dialog, { detail: opener }) => {
  const form = dialog.querySelector("form");
  for (const each of form.querySelectorAll("[data-chance]")) each.textContent = "";
  form.querySelector("[data-faces]").dataset.faces = "";
  // What the sheet says will do until the server answers, and when it cannot.
  offerFaces(form, JSON.parse(opener.dataset.dice));
  weigh(form);
});

on("change", "form[data-chances]", weigh);

on("ledger:refused", "form:has([data-faces])", (form) => form.querySelector("[data-faces] [data-clear]")?.click());

// A free roll's buttons ask for faces instead, once the table says that it has real dice.
on("click", "form:has([data-real]:checked) [data-throws]", (button, event) => {
  event.preventDefault();
  const { form } = button;
  const record = (dice) => give(form, { ...commandOf(form, button), dice }, button.value);
  form.querySelector("[data-faces]").replaceChildren(facePad(JSON.parse(button.dataset.throws), record));
});
on("ledger:opened", "dialog:has([data-real])", (dialog) => dialog.querySelector("[data-faces]").replaceChildren());
