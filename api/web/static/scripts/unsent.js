// Shows what the outbox still holds.
import { part } from "./dom.js";
import { discard, flush, orders, send } from "./outbox.js";
import { explain } from "./refusals.js";

const list = document.getElementById("outbox");

function show() {
  const shown = new Map([...list.children].map((notice) => [notice.dataset.state, notice]));
  for (const order of orders().filter((each) => each.held || each.problem)) {
    const state = `${order.key} ${Boolean(order.problem)}`;
    if (!shown.delete(state)) list.append(noticeOf(order, state));
  }
  for (const notice of shown.values()) notice.remove();
}

function noticeOf(order, state) {
  const notice = part("unsent", order.label);
  notice.dataset.state = state;
  notice.querySelector("[data-discard]").onclick = () => discard(order);
  if (order.problem) {
    const slot = notice.querySelector("[data-refusal]");
    notice.querySelector("[data-unsent]").hidden = true;
    notice.querySelector("[data-refused]").hidden = false;
    const again = async (mended) => {
      slot.replaceChildren();
      const { problem } = await send(mended, order.label, order.at);
      if (problem) explain(slot, problem, mended, again);
      else discard(order);
    };
    explain(slot, order.problem, order.body, again);
  }
  return notice;
}

if (document.body.dataset.api) {
  document.addEventListener("ledger:outbox", show);
  document.addEventListener("ledger:connected", flush);
  addEventListener("storage", show);
  addEventListener("online", flush);
  show();
  flush();
}
