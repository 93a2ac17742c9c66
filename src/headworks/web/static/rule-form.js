// One rule's form: what has been typed into it, and the correction that it stands for.

const OPENING = "(（“〔";
const CLOSING = ")）”〕";

const copyOf = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);

export function isChanged(field) {
  const first = field.options ? [...field.options].find((own) => own.defaultSelected) ?? field.options[0] : null;
  return field.value !== (first ? first.value : field.defaultValue);
}

// A form has its bar for saving for as long as it holds something that the store does not.
export const isUnsaved = (form) => form.querySelector(".saving") !== null;

export function showState(form) {
  const inputs = form.querySelector(".inputs");
  inputs.dataset.kind = form.elements.kind.value;
  const isEdited = !form.dataset.rule || [...form.querySelectorAll("[name]")].some(isChanged);
  if (!isEdited) form.querySelector(".saving")?.remove();
  else if (!isUnsaved(form)) form.append(copyOf("saving"));
}

export function newForm(severity) {
  const form = copyOf("new-rule");
  form.elements.severity.value = severity;
  showState(form);
  return form;
}

export function discard(form) {
  if (!form.dataset.rule) return form.remove();
  form.reset();
  showState(form);
}

export function copyEdits(from, to) {
  for (const field of from.querySelectorAll(".inputs [name]")) to.elements[field.name].value = field.value;
  to.querySelector(".saving")?.remove();
  to.append(from.querySelector(".saving"));
  to.querySelector(".inputs").dataset.kind = to.elements.kind.value;
  to.ariaBusy = from.ariaBusy;
}

// A semicolon within brackets or quotes belongs to its item.
function itemsOf(field) {
  if (field.dataset.items && !isChanged(field)) return JSON.parse(field.dataset.items);
  const items = [""];
  let depth = 0;
  for (const letter of field.value) {
    if (OPENING.includes(letter)) depth += 1;
    else if (CLOSING.includes(letter)) depth -= 1;
    if (depth <= 0 && ";；\n".includes(letter)) items.push("");
    else items[items.length - 1] += letter;
  }
  return items.map((own) => own.trim()).filter(Boolean);
}

export function correctionOf(form) {
  const { subject, property, kind, value, when, severity, reason } = form.elements;
  const texts = {
    replaces: form.dataset.rule,
    table: form.dataset.table,
    subject: subject.value.trim(),
    property: property.value.trim(),
    reason: reason.value.trim(),
  };
  const requirements = { limit: value.value, needs: itemsOf(value), forbids: itemsOf(value), manual: true };
  return {
    ...Object.fromEntries(Object.entries(texts).filter(([, text]) => text)),
    // It is sent even if it is empty, since a correction that has no requirement would remove the rule.
    [kind.value]: requirements[kind.value],
    when: itemsOf(when),
    severity: severity.value,
  };
}
