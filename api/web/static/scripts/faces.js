import { element, part, words } from "./dom.js";

const FUDGE = { "-1": "−", 0: "0", 1: "+" };
const KEYS_IN_A_ROW = 6;
export const MOST_SIDES = 20;

/** Keys for the faces of a die. After `count` taps it calls `done` with them. */
export function facePad({ sides, count, asks }, done) {
  const pad = part("faces");
  const prompts = [...pad.querySelectorAll("[data-asks]")];
  const prompt = prompts.find((each) => each.dataset.asks === asks) ?? prompts.at(-1);
  pad.querySelector("legend").replaceChildren(prompt);

  const shown = (face) => (sides === "F" ? FUDGE[face] : face) ?? "";
  let thrown = [];
  const draw = () => {
    const slots = Array.from({ length: count }, (_, index) => element("b", shown(thrown[index])));
    pad.querySelector("output").replaceChildren(`${count}${words.die}${sides}`, ...slots);
    pad.querySelector("[data-clear]").hidden = !thrown.length;
  };
  const restart = () => {
    thrown = [];
    draw();
  };
  const tap = (face) => {
    thrown.push(face);
    draw();
    if (thrown.length === count) done(thrown);
  };

  const faces = sides === "F" ? [-1, 0, 1] : Array.from({ length: sides }, (_, index) => index + 1);
  const key = (face) => element("button", shown(face), { type: "button", onclick: () => thrown.length < count && tap(face) });
  const keys = pad.querySelector("[data-keys]");
  const rows = Math.ceil(faces.length / KEYS_IN_A_ROW);
  keys.style.gridTemplateColumns = `repeat(${Math.ceil(faces.length / rows)}, 1fr)`;
  keys.append(...faces.map(key));
  pad.querySelector("[data-clear]").onclick = restart;
  restart();
  return pad;
}
