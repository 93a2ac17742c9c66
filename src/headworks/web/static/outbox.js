// Files on their way to the server. The browser keeps each until it has arrived, so any later page goes on sending.

import { call, persistently, toast } from "./api.js";

const SHELF = "outbox";

function finished(request) {
  return new Promise((done, failed) => {
    request.onsuccess = request.oncomplete = () => done(request.result);
    request.onerror = request.onabort = () => failed(request.error);
  });
}

// A browser may refuse to keep files. They are then sent only while the page is open, and the job names the rest.
async function onTheShelf(work) {
  try {
    const opening = indexedDB.open("headworks");
    opening.onupgradeneeded = () => opening.result.createObjectStore(SHELF, { keyPath: "address" });
    const transaction = (await finished(opening)).transaction(SHELF, "readwrite");
    const request = work(transaction.objectStore(SHELF));
    await finished(transaction);
    return request?.result;
  } catch {
    return undefined;
  }
}

async function deliver({ address, file }) {
  try {
    await persistently(async () => {
      // A file that has been moved or changed fails as a lost connection does, and would be tried for ever.
      await file.slice(0, 1).arrayBuffer();
      await call("PUT", address, file);
    });
  } catch (fault) {
    // Without the right to send, no other file can be sent either.
    if ([401, 403].includes(fault.status)) throw fault;
    toast(`${file.name}: ${fault.message}`);
    // It is kept until the server has room. After any other fault, the job reports that it never arrived.
    if (fault.status === 503) return;
  }
  await onTheShelf((shelf) => shelf.delete(address));
}

export function keep(parcels) {
  return onTheShelf((shelf) => parcels.forEach((parcel) => shelf.put(parcel)));
}

export async function send(parcels, delivered = () => {}) {
  for (const parcel of parcels) {
    await deliver(parcel);
    delivered();
  }
}

export async function resume() {
  await send((await onTheShelf((shelf) => shelf.getAll())) ?? []);
}
