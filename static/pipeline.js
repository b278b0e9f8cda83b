// Moves through the pipeline's inbox by keyboard, showing each finding beside the list. Every page works without it.
import { commands } from "./keys.js";

const pane = document.getElementById("pane"), rows = [...document.querySelectorAll(".findings a")];
const current = () => rows.find((row) => row.ariaCurrent);
const isShown = (element) => element.checkVisibility();
let loading, isLeaving = false;

function leaveFor(address) {
  isLeaving = true;
  location.assign(address);
}

async function show(row) {
  loading?.abort();
  const { signal } = (loading = new AbortController());
  current()?.removeAttribute("aria-current");
  row.ariaCurrent = "true";
  pane.ariaBusy = "true";
  pane.inert = true;
  try {
    const answer = await fetch(row.href, { headers: { "X-Pane": "1" }, redirect: "error", cache: "no-store", signal });
    if (!answer.ok) throw new Error(`Could not load: ${answer.status}`);
    pane.innerHTML = await answer.text();
  } catch {
    return signal.aborted || leaveFor(row.href); // The page itself will say what is wrong.
  }
  pane.ariaBusy = null;
  pane.inert = false;
  history.replaceState(null, "", row.href);
}

function step(by) {
  const row = isShown(pane) || rows.includes(document.activeElement) ? rows[rows.indexOf(current()) + by] : rows[0];
  if (isLeaving) return;
  if (!row) document.getElementById(by > 0 ? "next-page" : "previous-page")?.click();
  else if (isShown(row)) row.focus();
  else leaveFor(row.href);
}

if (pane) {
  Object.assign(commands, { j: () => step(1), k: () => step(-1) });
  for (const row of rows) {
    row.addEventListener("focus", () => row.ariaCurrent || show(row));
    row.addEventListener("click", (event) => {
      if (!isShown(pane) || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      row.focus();
      if (!event.detail) pane.focus();
    });
  }

  // A key decides only the finding that is in view, and a number only once the reasons are.
  pane.addEventListener("shortcut", (event) => {
    const open = pane.querySelector(".choices details[open]"), { target } = event;
    const isHidden = !target.matches("summary") && (target.closest("details") ?? null) !== open;
    if (isLeaving || pane.inert || !isShown(pane) || isHidden) event.preventDefault();
  });
  pane.addEventListener("submit", (event) => {
    if (isLeaving) event.preventDefault();
    isLeaving = true;
  });
  pane.addEventListener("keydown", (event) => {
    const { key, target, isComposing } = event;
    if (isComposing) return;
    if (key === "Enter" && target.name === "note") {
      event.preventDefault(); // It would reject with the first reason.
      target.form.querySelector("button").focus();
    }
    if (key !== "Escape") return;
    pane.querySelector(".choices details[open]")?.removeAttribute("open");
    current()?.focus();
  });
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

  const refused = pane.querySelector("details[open] :is(textarea, [required])");
  if (refused) refused.focus();
  else (current() && isShown(current()) ? current() : pane).focus();
}
