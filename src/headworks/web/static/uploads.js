// Dropping files, and watching the jobs that read them.

import { busy, call, pause, persistently, toast } from "./api.js";
import { keep, resume, send } from "./outbox.js";

const FILES_A_JOB = 1000;
const LITTER = /^(~\$|\.|Thumbs\.db$|desktop\.ini$)/;

// Each has a path, and a file unless that could not be opened. The job then reports that it never arrived.
async function filesUnder(entry) {
  const path = entry.fullPath.replace(/^\//, "");
  if (entry.isFile) return [{ path, file: await new Promise((found) => entry.file(found, () => found(null))) }];
  const [reader, files] = [entry.createReader(), []];
  for (let some; (some = await new Promise((found, failed) => reader.readEntries(found, failed))).length; ) {
    for (const own of some.filter(({ name }) => !LITTER.test(name))) files.push(...(await filesUnder(own)));
  }
  return files;
}

const withPaths = (files) => [...files].map((file) => ({ path: file.name, file }));
const randomId = () => [...crypto.getRandomValues(new Uint8Array(12))].map((n) => n.toString(16).padStart(2, "0")).join("");

// The server is told of every file before any is sent, so that it can account for each.
async function announce(zone, files) {
  const [id, kind] = [randomId(), zone.parentElement.querySelector("select")?.value || null];
  const listed = files.map(({ path, file }) => ({ path, size: file?.size ?? 0 }));
  await persistently(() => call("PUT", `/api/jobs/${id}`, { to: zone.dataset.upload, kind, files: listed }));
  const parcels = files.map(({ file }, number) => ({ address: `/api/jobs/${id}/files/${number}`, file }));
  return { id, parcels: parcels.filter(({ file }) => file && file.size <= zone.dataset.mostBytes) };
}

for (const zone of document.querySelectorAll("[data-upload]")) {
  const [input, bar, output] = ["input", "progress", "output"].map((name) => zone.querySelector(name));
  const jobs = new URLSearchParams();
  let [drops, unkept] = [0, 0];

  // More may be dropped while the first are still being sent.
  async function take(finding) {
    [zone.ariaBusy, output.textContent] = ["true", ""];
    drops += 1;
    unkept += 1;
    try {
      const parcels = [];
      try {
        const files = await finding;
        if (!files.length) throw new Error(zone.dataset.empty);
        for (let start = 0; start < files.length; start += FILES_A_JOB) {
          const job = await announce(zone, files.slice(start, start + FILES_A_JOB));
          jobs.append("job", job.id);
          parcels.push(...job.parcels);
        }
        await keep(parcels);
      } finally {
        unkept -= 1;
      }
      Object.assign(bar, { hidden: false, max: parcels.length || 1, value: 0 });
      await send(parcels, () => (bar.value += 1));
      if (drops === 1) location.assign(`?${jobs}`);
    } catch (fault) {
      output.textContent = fault.message;
    } finally {
      drops -= 1;
      if (!drops) [zone.ariaBusy, bar.hidden, input.value] = [null, true, ""];
    }
  }

  addEventListener("beforeunload", (event) => unkept && event.preventDefault());
  input.addEventListener("change", () => input.files.length && take(withPaths(input.files)));
  // Anywhere on the page, or a near miss would make the browser leave it for the file.
  document.addEventListener("dragover", (event) => (event.preventDefault(), zone.classList.add("over")));
  document.addEventListener("dragleave", () => zone.classList.remove("over"));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
    take(entries.length ? Promise.all(entries.map(filesUnder)).then((own) => own.flat()) : withPaths(event.dataTransfer.files));
  });
}

async function watch(card) {
  for (;;) {
    const job = await persistently(() => call("GET", `/api/jobs/${card.dataset.job}`));
    const isInUse = document.querySelector("dialog[open], [data-upload][aria-busy]");
    if (["done", "failed"].includes(job.state) && !isInUse) return location.reload();
    if (job.total) {
      Object.assign(card.querySelector("progress"), { max: job.total, value: job.done });
      card.querySelector("[data-count]").textContent = `${job.done} / ${job.total}`;
    }
    if (!job.awaited.length) card.querySelector("[data-awaited]")?.remove();
    await pause(400);
  }
}

document.querySelectorAll("[data-job]").forEach((card) => busy(card, () => watch(card)));
resume().catch((fault) => toast(fault.message));
