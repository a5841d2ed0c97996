// Every page works without this script. It adds the keys, and remembers the theme and the diff's layout.
"use strict";

const root = document.documentElement;
const all = (selector) => [...document.querySelectorAll(selector)];

// A browser may refuse storage, and the choice then lasts for one page.
function recalled(name) {
  try { return localStorage.getItem(name); } catch { return null; }
}
function remember(name, value) {
  try { localStorage.setItem(name, value); } catch { /* see above */ }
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
  rows[Math.max(0, Math.min(rows.length - 1, rows.indexOf(document.activeElement) + step))]?.focus();
}

function leave(field) {
  const panel = field.closest(".decide details");
  if (!panel) return field.blur();
  panel.open = false;
  panel.querySelector("summary").focus();
}

function onKey(event) {
  const { key, target } = event;
  if (event.isComposing || document.querySelector("dialog[open]")) return;
  if (key === "Escape") return leave(target);
  if (key === "Enter" && (event.ctrlKey || event.metaKey) && target.matches("textarea")) return target.form.requestSubmit();
  if (event.ctrlKey || event.metaKey || event.altKey || target.matches("textarea, input:not([type=radio])")) return;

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
});
addEventListener("pageshow", () => all("form").forEach((form) => { form.ariaBusy = null; }));

document.addEventListener("DOMContentLoaded", () => {
  document.getElementById("theme").addEventListener("click", switchTheme);
  document.getElementById("show-keys").addEventListener("click", () => document.getElementById("keys").showModal());
  for (const choice of all("input[name=layout]")) {
    if (choice.value === recalled("layout")) choice.checked = true;
    choice.addEventListener("change", () => remember("layout", choice.value));
  }
  document.getElementById("edit")?.addEventListener("toggle", (event) => {
    document.getElementById("approve").inert = event.target.open;
  });
  for (const summary of all(".decide summary")) {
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
