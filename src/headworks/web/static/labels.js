// Checking pre-labels: select some words and choose a label; click a label to take it away.

import { busy, call } from "./api.js";

function changed(example) {
  const button = example.querySelector("[data-confirmed]");
  button.disabled = false;
  button.textContent = button.dataset.first ?? button.textContent;
}

function unwrap(mark) {
  mark.replaceWith(...mark.childNodes);
}

function label(button) {
  const selection = getSelection();
  const range = selection.rangeCount && selection.getRangeAt(0);
  const within = range && range.commonAncestorContainer;
  const text = within && !range.collapsed && (within.closest ? within : within.parentElement).closest(".example .marked");
  if (!text) return;
  const before = new Range();
  before.setStart(text, 0);
  before.setEnd(range.startContainer, range.startOffset);
  const start = before.toString().length + range.toString().search(/\S|$/);
  const end = start + range.toString().trim().length;
  let at = 0;
  const pieces = [...text.childNodes].map((node) => ({ node, start: at, end: (at += node.textContent.length) }));
  pieces.filter((own) => own.node.dataset && own.start < end && start < own.end).forEach((own) => unwrap(own.node));
  text.normalize();
  at = 0;
  const holder = [...text.childNodes].find((node) => (at += node.textContent.length) > start);
  if (start === end || !holder) return;
  const offset = at - holder.length;
  before.setStart(holder, start - offset);
  before.setEnd(holder, end - offset);
  const mark = document.createElement("mark");
  mark.className = button.classList[1];
  Object.assign(mark.dataset, { tag: button.dataset.tag, label: button.textContent });
  before.surroundContents(mark);
  selection.removeAllRanges();
  changed(text.parentElement);
}

// The server counts code points, where JavaScript counts UTF-16 units.
async function save(example, button) {
  const tags = [];
  let at = 0;
  for (const node of example.querySelector(".marked").childNodes) {
    const start = at;
    at += [...node.textContent].length;
    if (node.dataset) tags.push({ start, end: at, label: node.dataset.tag });
  }
  const { task, text, group } = example.dataset;
  await call("PUT", `/api/labels/${task}`, { text: JSON.parse(text), tags, group }, example);
  example.querySelector("[data-uncheck]").hidden = false;
  button.dataset.first ??= button.textContent;
  Object.assign(button, { textContent: button.dataset.confirmed, disabled: true });
}

async function uncheck(example) {
  const { task, text } = example.dataset;
  await call("PUT", `/api/labels/${task}`, { text: JSON.parse(text), tags: [], checked: false }, example);
  location.reload();
}

for (const button of document.querySelectorAll(".palette button")) {
  // Or pressing it would end the selection.
  button.addEventListener("mousedown", (event) => event.preventDefault());
  button.addEventListener("click", () => label(button));
}

for (const button of document.querySelectorAll(".example [data-confirmed]")) {
  const example = button.closest(".example");
  example.querySelector("[data-uncheck]").addEventListener("click", () => busy(example, () => uncheck(example)));
  button.addEventListener("click", () => busy(example, () => save(example, button)));
  example.addEventListener("click", ({ target }) => {
    if (target.matches("mark") && getSelection().isCollapsed) {
      unwrap(target);
      changed(example);
    }
  });
}
