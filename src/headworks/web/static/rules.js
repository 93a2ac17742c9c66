// The Rules page: moving from clause to clause, and changing each without loading the page again.

import { call, fragment, toast } from "./api.js";
import { copyEdits, correctionOf, discard, isChanged, isUnsaved, newForm, showState } from "./rule-form.js";

const CORRECTIONS = "/api/rules/corrections";
const CONFIRMATIONS = "/api/rules/confirmations";
const list = document.getElementById("clauses");
const refusals = new WeakMap();
let current = null;
let queue = Promise.resolve();
let waiting = 0;
let nextPage = null;

const parsed = (markup) => new DOMParser().parseFromString(markup, "text/html");
const nameOf = (clause) => ({ standard: clause.dataset.standard, clause: clause.dataset.clause });
const queryOf = (clause) => new URLSearchParams(nameOf(clause));
const sortOf = (clause) => clause.querySelector("[name=sort]");
const formsOf = (clause) => [...clause.querySelectorAll("form.rule")];

// A clause's forms are made anew after each change. This finds the one that now stands for the same rule.
function twinOf(clause, form) {
  return formsOf(clause).find((own) => (form.dataset.rule ? own.dataset.rule === form.dataset.rule : own === form));
}

// A table is fetched only when its clause comes near the screen.
const tables = new IntersectionObserver(
  (entries) => entries.filter((own) => own.isIntersecting).forEach((own) => showTable(own.target)),
  { rootMargin: "600px" },
);

async function showTable(place) {
  tables.unobserve(place);
  // If it cannot be fetched, the link to it is still there.
  const excerpt = parsed(await fragment(`${place.dataset.tableAt}&reach=40`).catch(() => ""));
  const cell = excerpt.querySelector("td.cited");
  if (!cell) return;
  const table = cell.closest(".scroll");
  const cutNote = table.nextElementSibling?.matches(".muted") ? [table.nextElementSibling] : [];
  cell.classList.remove("cited");
  cell.querySelector("mark")?.replaceWith(cell.querySelector("mark").textContent);
  table.classList.add("paper");
  place.append(table, ...cutNote);
}

function watchTables(within) {
  within.querySelectorAll("[data-table-at]").forEach((place) => tables.observe(place));
}

function makeCurrent(clause) {
  current?.removeAttribute("aria-current");
  current = clause;
  current.ariaCurrent = "true";
}

function goTo(clause) {
  makeCurrent(clause);
  clause.focus({ preventScroll: true });
  const { top, bottom } = clause.getBoundingClientRect();
  if (top < 50 || bottom > innerHeight - 70) clause.scrollIntoView({ block: "start" });
}

// The next page joins this one, so that nothing typed here is lost on the way.
async function appendNextPage() {
  const link = document.querySelector(".pager [rel=next]");
  if (!link) return;
  const page = parsed(await fragment(link.href));
  const shown = new Set([...list.children].map((own) => own.dataset.key));
  for (const clause of page.querySelectorAll(".clause")) {
    if (shown.has(clause.dataset.key)) continue;
    list.append(clause);
    watchTables(clause);
  }
  document.querySelector(".pager").replaceWith(page.querySelector(".pager"));
  // Someone else's work may have moved the pages, so that this one brought nothing new.
  if (list.children.length === shown.size) await appendNextPage();
}

async function goOn(from) {
  if (from.nextElementSibling) goTo(from.nextElementSibling);
  if (current.nextElementSibling) return;
  nextPage ??= appendNextPage().finally(() => (nextPage = null));
  try {
    await nextPage;
  } catch (fault) {
    return toast(fault.message);
  }
  if (current !== from) return;
  from.nextElementSibling ? goTo(from.nextElementSibling) : toast(list.dataset.last);
}

function count(clause, step) {
  const bar = document.querySelector("#progress progress");
  const words = document.querySelector("#progress [data-words]");
  let [done, total] = [bar.value, Number(bar.dataset.total)];
  for (const state of clause.dataset.states.split(" ")) {
    const counter = document.querySelector(`[data-count="${state}"]`);
    if (counter) counter.textContent = Number(counter.textContent) + step;
    if (state === "design") total += step;
    if (state === "design_checked") done += step;
  }
  bar.dataset.total = total;
  bar.max = Math.max(total, 1);
  bar.value = done;
  words.textContent = words.dataset.words.replace("{done}", done).replace("{total}", total);
}

// Shows a clause as the store now has it. What is typed into its forms stays, except in the one that is `settled`.
async function refresh(clause, settled = null) {
  const fresh = parsed(await fragment(`/rules/clause?${queryOf(clause)}`)).querySelector(".clause");
  const [forms, sort, active] = [formsOf(clause), sortOf(clause), document.activeElement];
  const [hadFocus, done] = [clause.contains(active), settled && twinOf(clause, settled)];
  const caret = [active.selectionStart, active.selectionEnd];
  let focused = active === sort ? sortOf(fresh) : clause;
  count(clause, -1);
  Object.assign(clause.dataset, fresh.dataset);
  count(clause, 1);
  if (isChanged(sort)) sortOf(fresh).value = sort.value;
  clause.querySelector(".reading").replaceWith(fresh.querySelector(".reading"));
  for (const form of forms.filter((own) => own !== done)) {
    let twin = twinOf(clause, form);
    if (!form.dataset.rule) twin = clause.querySelector(".rules").appendChild(form);
    else if (isUnsaved(form)) {
      // If the rule that was being edited has gone, the edit stays as a new rule.
      twin ??= clause.querySelector(".rules").appendChild(newForm("required"));
      copyEdits(form, twin);
    }
    if (twin && active.name && (form.contains(active) || twin.contains(active))) focused = twin.elements[active.name];
  }
  if (hadFocus) focused.focus({ preventScroll: true });
  if (hadFocus && focused.setSelectionRange) focused.setSelectionRange(...caret);
}

function showFault(clause, form, text) {
  const output = (form && twinOf(clause, form)?.querySelector("output")) ?? clause.querySelector("header output");
  output.textContent = text;
  if (clause !== current) toast(`${clause.dataset.clause}: ${text}`);
}

// Changes are sent one at a time, each with the version of its own clause, so quick ones cannot refuse each other.
function change(clause, work, form = null) {
  if (form?.ariaBusy === "true") return;
  const refusalsBefore = refusals.get(clause);
  const setBusy = (isBusy) => {
    const own = form && twinOf(clause, form);
    (own ?? clause).ariaBusy = isBusy ? "true" : null;
    own?.querySelectorAll("textarea, input").forEach((field) => (field.readOnly = isBusy));
  };
  setBusy(true);
  waiting += 1;
  queue = queue.then(async () => {
    try {
      // What was asked for before a refusal was shown is not done after it.
      if (refusals.get(clause) !== refusalsBefore) return;
      clause.querySelectorAll("output").forEach((output) => (output.textContent = ""));
      await work();
      await refresh(clause, form);
    } catch (fault) {
      // The refusal is what matters here, even if the clause cannot be shown anew.
      if (fault.status === 409) await refresh(clause).catch(() => {});
      refusals.set(clause, fault);
      showFault(clause, form, fault.message);
    } finally {
      setBusy(false);
      waiting -= 1;
    }
  });
}

function correct(clause, fields, form = null) {
  change(clause, () => call("POST", CORRECTIONS, { ...nameOf(clause), ...fields }, clause), form);
}

function confirmClause(clause) {
  const unsaved = formsOf(clause).find(isUnsaved);
  if (unsaved) {
    clause.querySelector("header output").textContent = list.dataset.unsaved;
    return unsaved.scrollIntoView({ block: "nearest" });
  }
  const sort = sortOf(clause).value;
  change(clause, async () => {
    const isConfirmed = clause.querySelector("[data-do=withdraw]") && !clause.dataset.states.includes("drafts");
    if (isConfirmed && !isChanged(sortOf(clause))) return;
    await call("PUT", CONFIRMATIONS, { ...nameOf(clause), sort }, clause);
  });
  makeCurrent(clause);
  goOn(clause);
}

const ACTIONS = {
  confirm: confirmClause,
  withdraw(clause) {
    change(clause, () => call("DELETE", `${CONFIRMATIONS}?${queryOf(clause)}`, undefined, clause));
  },
  add(clause, button) {
    clause.querySelector(".rules").appendChild(newForm(button.dataset.severity)).elements.subject.focus();
  },
  discard(clause, button) {
    discard(button.form);
    clause.querySelector("header output").textContent = "";
    clause.focus({ preventScroll: true });
  },
  remove(clause, { form }) {
    if (isUnsaved(form)) showFault(clause, form, list.dataset.unsaved);
    else correct(clause, { replaces: form.dataset.rule }, form);
  },
  undo(clause, button) {
    change(clause, () => call("DELETE", `/api/corrections/${button.dataset.correction}`, undefined, clause));
  },
  restore(clause, button) {
    if (confirm(button.dataset.question)) correct(clause, { restore: true });
  },
};

// A clause that has been scrolled away is shown first, so that no key changes what cannot be seen.
function onTheClauseInView(action) {
  const { top, bottom } = current.getBoundingClientRect();
  if (bottom < 80 || top > innerHeight - 80) goTo(current);
  else if (sortOf(current)) action(current);
}

function onKey(event) {
  const { target, key } = event;
  // While Chinese is being composed, the keys belong to the input method.
  const isComposing = event.isComposing || event.keyCode === 229;
  if (isComposing || event.ctrlKey || event.metaKey || event.altKey || target.closest("dialog, #drawer")) return;
  if (target.matches("input, textarea, select")) {
    if (!list.contains(target)) return;
    if (key === "Escape") current.focus({ preventScroll: true });
    if (key !== "Enter") return;
    event.preventDefault();
    if (!event.repeat) target.form ? target.form.requestSubmit() : confirmClause(current);
    return;
  }
  const confirms = key === "c" || (key === "Enter" && !target.closest("a, button, summary"));
  if (key === "j") goOn(current);
  else if (key === "k") goTo(current.previousElementSibling ?? current);
  else if (key === "u" && !event.repeat) onTheClauseInView(ACTIONS.withdraw);
  else if (confirms && !event.repeat) onTheClauseInView(confirmClause);
  else return;
  event.preventDefault();
}

function start() {
  list.addEventListener("focusin", ({ target }) => makeCurrent(target.closest(".clause")));
  list.addEventListener("input", ({ target }) => target.form && showState(target.form));
  list.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-do]");
    if (button) ACTIONS[button.dataset.do](button.closest(".clause"), button);
  });
  list.addEventListener("submit", (event) => {
    event.preventDefault();
    const [form, clause] = [event.target, event.target.closest(".clause")];
    isUnsaved(form) ? correct(clause, correctionOf(form), form) : clause.focus({ preventScroll: true });
  });
  document.addEventListener("keydown", onKey);
  addEventListener("beforeunload", (event) => {
    const hasEdits = list.querySelector(".saving") || [...list.querySelectorAll("[name=sort]")].some(isChanged);
    if (hasEdits || waiting) event.preventDefault();
  });
  // A browser may fill the fields again after a reload, and those are edits too.
  formsOf(list).forEach(showState);
  watchTables(list);
  const landing = list.querySelector("[data-landing]");
  landing ? goTo(landing) : makeCurrent(list.querySelector(".clause"));
  const linked = list.querySelector(".linked");
  if (linked && linked.getBoundingClientRect().bottom > innerHeight - 70) linked.scrollIntoView({ block: "center" });
}

document.getElementById("choice")?.addEventListener("change", ({ target }) => {
  if (target.matches("select")) target.form.requestSubmit();
});
if (list?.querySelector(".clause")) start();
