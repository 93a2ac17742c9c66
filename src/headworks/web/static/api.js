// Calls to the server, and how their faults are shown.

export function toast(text) {
  const box = document.getElementById("toast");
  box.textContent = text;
  box.hidden = false;
  clearTimeout(toast.timer);
  toast.timer = setTimeout(() => (box.hidden = true), 2000 + 80 * text.length);
}

export async function reach(address, options) {
  const answer = await fetch(address, options).catch(() => {
    throw new Error(document.body.dataset.offline);
  });
  if (answer.status === 401 || answer.redirected) location.reload();
  return answer;
}

export async function faultOf(answer) {
  const body = await answer.json().catch(() => ({}));
  return new Error(body.error?.text ?? `${answer.status} ${answer.statusText}`);
}

export async function call(method, address, body) {
  const isJson = body && !(body instanceof FormData);
  const headers = isJson ? { "Content-Type": "application/json" } : {};
  const answer = await reach(address, { method, headers, body: isJson ? JSON.stringify(body) : body });
  if (!answer.ok) throw await faultOf(answer);
  return answer.status === 204 ? {} : answer.json();
}

// Part of a page, which the server has made and escaped.
export async function fragment(address) {
  const answer = await reach(address, { headers: { "X-Fragment": "1" } });
  if (!answer.ok) throw await faultOf(answer);
  return answer.text();
}

// Runs some work with an element marked as busy, and shows any fault in it, or else as a toast.
export async function busy(element, work) {
  if (element.ariaBusy === "true") return;
  const output = element.querySelector(":scope > output");
  element.ariaBusy = "true";
  if (output) output.textContent = "";
  try {
    await work();
  } catch (fault) {
    output ? (output.textContent = fault.message) : toast(fault.message);
  } finally {
    element.ariaBusy = null;
  }
}
