// Every page works without this script. It adds the keys, and remembers the theme and the diff's layout.
"use strict";

const root = document.documentElement;
const all = (selector) => [...document.querySelectorAll(selector)];

// A browser may refuse storage, and the choice then lasts for one page.
function recalled(name, storage = "localStorage") {
  try { return window[storage].getItem(name); } catch { return null; }
}
function remember(name, value, storage = "localStorage") {
  try { window[storage].setItem(name, value); } catch { /* see above */ }
}

root.classList.add("has-script");
if (recalled("theme")) root.dataset.theme = recalled("theme");

function switchTheme() {
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
  remember("theme", root.dataset.theme);
}

function moveThroughRows(step) {
  const rows = all("[data-row]");
  const at = rows.indexOf(document.activeElement.closest("[data-row]"));
  const otherPage = document.querySelector(step > 0 ? "a[rel=next]" : "a[rel=prev]");
  const hasMarks = document.querySelector(".card input:checked:not([value=later])"); // Leaving would lose them.
  if (at >= 0 && !rows[at + step] && otherPage && !hasMarks) location.href = otherPage.href + (step > 0 ? "#first" : "#last");
  else rows[Math.max(0, Math.min(rows.length - 1, at + step))]?.focus();
}

function mark(card, choice) {
  const radio = card.querySelector(`input[value=${choice}]`);
  if (!radio.disabled) radio.checked = true;
  keepMarks();
}

// Marks last while the tab is open, so that editing one proposal does not lose those of the others.
// They are kept by revision, so a proposal that has changed has none.
const revisionOf = (card) => card.querySelector("[name^=revision]").value;
function restoreMarks() {
  for (const card of all(".card")) {
    const radio = card.querySelector(`input[value=${recalled(revisionOf(card), "sessionStorage") ?? "later"}]:enabled`);
    if (radio) radio.checked = true;
  }
  showTally();
}

function keepMarks() {
  for (const card of all(".card")) remember(revisionOf(card), card.querySelector(":checked").value, "sessionStorage");
  showTally();
}

function showTally() {
  const tally = document.getElementById("tally");
  const count = (choice) => all(`.card input[value=${choice}]:checked`).length;
  if (tally) tally.textContent = `${count("approve")} to approve, ${count("reject")} to reject, ${count("later")} for later`;
}

function leave(field) {
  const panel = field.closest(".decide details, .editor");
  if (!panel) return field.blur();
  panel.open = false;
  panel.querySelector("summary").focus();
}

function onKey(event) {
  const { key, target } = event;
  if (event.isComposing || document.querySelector("dialog[open]")) return;
  if (key === "Escape") return leave(target);
  if (key === "Enter" && (event.ctrlKey || event.metaKey) && target.matches("textarea")) return target.form.requestSubmit();
  if (event.ctrlKey || event.metaKey || event.altKey || target.matches("textarea, select, input:not([type=radio], [type=checkbox])")) return;

  const card = target.closest("article.card");
  const choice = { a: "approve", r: "reject", l: "later" }[key];
  if (card && choice) {
    mark(card, choice);
    return (card.nextElementSibling.closest(".card") ?? card).focus();
  }

  // A key that leads to a commit only moves the focus, so that a stray one changes nothing.
  const focused = all("[data-focus-key]").find((element) => element.dataset.focusKey === key);
  const clicked = all("[data-key]").find((element) => element.dataset.key === key);
  if (focused) focused.focus();
  else if (clicked) clicked.click();
  else if (key === "j" || key === "k") moveThroughRows(key === "j" ? 1 : -1);
  else return;
  event.preventDefault();
}

document.addEventListener("keydown", onKey);

// A second click would post again, and be told that the proposal is closed.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  if (form.ariaBusy) event.preventDefault();
  form.ariaBusy = "true";
  for (const card of form.querySelectorAll(".card")) remember(revisionOf(card), "later", "sessionStorage");
});

// Back and Forward can bring a page out of the browser's cache, as it was before a decision.
addEventListener("pageshow", (event) => {
  if (event.persisted) location.reload();
});

// The answer to a refused form becomes an ordinary page, so that reloading it or coming back to it posts nothing.
history.replaceState(null, "", location.href);

document.addEventListener("DOMContentLoaded", () => {
  document.getElementById("theme").addEventListener("click", switchTheme);
  document.getElementById("show-keys").addEventListener("click", () => document.getElementById("keys").showModal());
  for (const choice of all("input[name=layout]")) {
    if (choice.value === recalled("layout")) choice.checked = true;
    choice.addEventListener("change", () => remember("layout", choice.value));
  }
  for (const editor of all(".editor")) {
    editor.addEventListener("toggle", () => { document.getElementById("approve").inert = all(".editor[open]").length > 0; });
  }
  for (const button of all("[data-mark]")) {
    button.addEventListener("click", () => all(".card:has([value=later]:checked)").forEach((card) => mark(card, button.dataset.mark)));
  }
  document.addEventListener("change", keepMarks);
  restoreMarks();
  if (location.hash === "#first") all("[data-row]").at(0)?.focus();
  if (location.hash === "#last") all("[data-row]").at(-1)?.focus();
  for (const summary of all(".decide summary, .editor summary")) {
    summary.addEventListener("click", (event) => {
      const panel = summary.parentElement;
      event.preventDefault();
      panel.open = !panel.open;
      const field = panel.querySelector("textarea, input:not([type=hidden])");
      if (!panel.open) return;
      field.focus();
      field.setSelectionRange(field.value.length, field.value.length);
    });
  }
});
