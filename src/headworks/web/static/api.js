// Calls to the server, and how their faults are shown.

export class Offline extends Error {}

export const pause = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

export function toast(text) {
  const box = document.getElementById("toast");
  box.textContent = text;
  box.hidden = false;
  clearTimeout(toast.timer);
  toast.timer = setTimeout(() => (box.hidden = true), 2000 + 80 * text.length);
}

function fetched(address, options) {
  return fetch(address, options).catch(() => {
    throw new Offline(document.body.dataset.offline);
  });
}

let signingIn = null;

// The session has ended. Signing in again here keeps whatever was typed into the page. It gives whether that was done.
function signInAgain() {
  const dialog = document.getElementById("sign-in");
  const form = dialog.querySelector("form");
  signingIn ??= new Promise((answered) => {
    form.querySelector("output").textContent = dialog.returnValue = "";
    form.onsubmit = (event) => {
      event.preventDefault();
      busy(form, async () => {
        const body = new URLSearchParams({ name: form.elements.account.value, password: form.elements.secret.value });
        const answer = await fetched("/sign-in", { method: "POST", headers: { "X-Fragment": "1" }, body });
        if (!answer.ok) throw await faultOf(answer);
        dialog.close("signed in");
      });
    };
    dialog.onclose = () => {
      form.reset();
      signingIn = null;
      answered(dialog.returnValue !== "");
    };
    dialog.showModal();
  });
  return signingIn;
}

export async function reach(address, options) {
  const answer = await fetched(address, options);
  return answer.status === 401 && (await signInAgain()) ? fetched(address, options) : answer;
}

export async function faultOf(answer) {
  const body = await answer.json().catch(() => ({}));
  // A proxy gives these statuses, with no words of ours, while the server behind it is away.
  const isPassing = body.error ? body.error.code === "store_busy" : [502, 503, 504].includes(answer.status);
  const Kind = isPassing ? Offline : Error;
  return Object.assign(new Kind(body.error?.text ?? `${answer.status} ${answer.statusText}`), { status: answer.status });
}

// `view` holds the revision that the user saw. The server refuses a change to whatever has been decided since.
export async function call(method, address, body, view = document.body) {
  const isJson = body && !(body instanceof Blob || body instanceof FormData);
  const headers = { "X-Revision": view.dataset.revision ?? document.body.dataset.revision };
  if (view.dataset.version) headers["X-Clause-Version"] = view.dataset.version;
  if (isJson) headers["Content-Type"] = "application/json";
  const answer = await reach(address, { method, headers, body: isJson ? JSON.stringify(body) : body });
  if (!answer.ok) throw await faultOf(answer);
  if (view !== document.body) view.dataset.revision = answer.headers.get("X-Revision");
  return answer.status === 204 ? {} : answer.json();
}

// For a call that is safe to repeat: it is made again for as long as the server cannot be reached.
export async function persistently(work) {
  for (let wait = 500; ; wait = Math.min(2 * wait, 5000)) {
    try {
      return await work();
    } catch (fault) {
      if (!(fault instanceof Offline)) throw fault;
      toast(document.body.dataset.retrying);
      await pause(wait);
    }
  }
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
