// What every page shares. Pages are made by the server; a form with data-api changes the store through the API.

import { busy, call, toast } from "./api.js";
import { closeSource, showSource } from "./viewer.js";
import "./uploads.js";

// A field that the address names, as {finding}, goes there and not in the body. Boxes marked data-each make one list,
// and fields marked data-within make one object.
async function send(form) {
  let [method, address] = form.dataset.api.split(" ");
  const body = {};
  const hasFile = form.querySelector("[type=file]") !== null;
  for (const field of hasFile ? [] : form.querySelectorAll("[name]")) {
    const value = field.type === "checkbox" && !field.checked ? "" : field.value.trim();
    if (field.dataset.within) (body[field.dataset.within] ??= {})[field.name] = value || null;
    else if ("each" in field.dataset) body[field.name] = [...(body[field.name] ?? []), ...(value ? [value] : [])];
    else if (address.includes(`{${field.name}}`)) address = address.replace(`{${field.name}}`, encodeURIComponent(value));
    else if (value) body[field.name] = "list" in field.dataset ? value.split(/[;；]/).filter((own) => own.trim()) : value;
  }
  const answer = await call(method, address, hasFile ? new FormData(form) : Object.keys(body).length ? body : undefined);
  form.dataset.next ? location.assign(form.dataset.next.replace("{id}", answer.id)) : location.reload();
}

function openDialog(button) {
  const dialog = document.getElementById(button.dataset.open);
  const [form, given] = [dialog.querySelector("form"), JSON.parse(button.dataset.fields)];
  form.reset();
  form.querySelector("output").textContent = "";
  for (const field of form.querySelectorAll("[name]")) {
    if (field.name in given || field.type === "hidden") field.value = given[field.name] ?? "";
  }
  form.querySelector("[data-about]").textContent = button.dataset.about;
  dialog.showModal();
  [...form.querySelectorAll("input:not([type=hidden])")].find((field) => !field.value)?.focus();
}

// The clipboard is closed to a page that is served without HTTPS, as most on an intranet are.
function copyLink() {
  const address = new URL(location);
  address.searchParams.delete("lang");
  const copying = navigator.clipboard?.writeText(address) ?? Promise.reject();
  copying.then(() => toast(document.body.dataset.copied), () => prompt("", address));
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.dataset.api) {
    event.preventDefault();
    if (!form.dataset.confirm || confirm(form.dataset.confirm)) busy(form, () => send(form));
  }
});

// Empty fields would only lengthen the link.
document.addEventListener("formdata", ({ formData }) => {
  [...formData].filter(([, value]) => value === "").forEach(([name]) => formData.delete(name));
});

document.addEventListener("click", (event) => {
  const target = event.target.closest("[data-source], [data-open], [data-close], [data-copy], [data-slow]");
  if (!target || event.ctrlKey || event.metaKey) return;
  if ("source" in target.dataset) {
    event.preventDefault();
    showSource(target.getAttribute("href"), target);
  } else if ("open" in target.dataset) openDialog(target);
  else if ("copy" in target.dataset) copyLink();
  else if ("slow" in target.dataset) document.body.ariaBusy = "true";
  else target.closest("dialog") ? target.closest("dialog").close() : closeSource();
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") closeSource();
  // While Chinese is being composed, Enter belongs to the input method.
  const isPlainEnter = event.key === "Enter" && !event.shiftKey && !event.isComposing && event.keyCode !== 229;
  if (isPlainEnter && event.target.matches(".ask textarea")) {
    event.preventDefault();
    event.target.form.requestSubmit();
  }
});

document.addEventListener("input", ({ target }) => {
  if (target.type === "range") target.nextElementSibling.value = target.value;
});

addEventListener("pageshow", () => (document.body.ariaBusy = null));

// What was unfolded stays so when the page is loaded again.
for (const details of document.querySelectorAll("details[id]")) {
  details.open = sessionStorage.getItem(details.id) === "true";
  details.addEventListener("toggle", () => sessionStorage.setItem(details.id, details.open));
}

for (const time of document.querySelectorAll("time")) {
  time.textContent = new Date(time.dateTime).toLocaleString("sv").slice(0, 16);
}
