// Dropping files, and watching the jobs that read them.

import { busy, call, faultOf, reach } from "./api.js";

const BYTES_A_BATCH = 50 * 2 ** 20;
const FILES_A_BATCH = 500;
const LITTER = /^(~\$|\.|Thumbs\.db$|desktop\.ini$)/;

async function filesUnder(entry) {
  if (LITTER.test(entry.name)) return [];
  if (entry.isFile) return [await new Promise((found, failed) => entry.file(found, failed))];
  const [reader, files] = [entry.createReader(), []];
  for (let some; (some = await new Promise((found, failed) => reader.readEntries(found, failed))).length; ) {
    for (const own of some) files.push(...(await filesUnder(own)));
  }
  return files;
}

function batches(files) {
  const all = [];
  let size = Infinity;
  for (const file of files) {
    if ((size += file.size) > BYTES_A_BATCH || all.at(-1).length === FILES_A_BATCH) {
      all.push([]);
      size = file.size;
    }
    all.at(-1).push(file);
  }
  return all;
}

// "replace", "keep", or "" to give up.
function askAbout(namesakes) {
  const dialog = document.getElementById("namesakes");
  dialog.querySelector("[data-about]").textContent = namesakes.slice(0, 10).join("\n");
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((answered) => (dialog.onclose = () => answered(dialog.returnValue)));
}

async function addDocuments(files) {
  const adding = document.getElementById("adding");
  const known = new Set(JSON.parse(adding.dataset.names));
  const namesakes = files.map((file) => file.name).filter((name) => known.has(name));
  const choice = namesakes.length ? await askAbout(namesakes) : "keep";
  if (!choice) return;
  const [kind, jobs] = [adding.querySelector("select").value, new URLSearchParams()];
  for (const batch of batches(files)) {
    const form = new FormData();
    batch.forEach((file) => form.append("files", file));
    form.append("replace", choice === "replace");
    if (kind) form.append("kind", kind);
    jobs.append("job", (await call("POST", "/api/documents", form)).id);
  }
  location.assign(`/documents?${jobs}`);
}

async function addOne(address, file) {
  const form = new FormData();
  form.append("file", file);
  const answer = await reach(address, { method: "POST", body: form });
  if (!answer.headers.has("Location")) throw await faultOf(answer);
  location.assign(answer.headers.get("Location").replace("/api", ""));
}

for (const zone of document.querySelectorAll("[data-upload]")) {
  const [input, bar] = [zone.querySelector("input"), zone.querySelector("progress")];
  const take = (finding) =>
    busy(zone, async () => {
      const files = await finding;
      bar.hidden = false;
      try {
        if (files.length) await (input.multiple ? addDocuments(files) : addOne(zone.dataset.upload, files[0]));
      } finally {
        [bar.hidden, input.value] = [true, ""];
      }
    });
  input.addEventListener("change", () => take([...input.files]));
  // Anywhere on the page, or a near miss would make the browser leave it for the file.
  document.addEventListener("dragover", (event) => (event.preventDefault(), zone.classList.add("over")));
  document.addEventListener("dragleave", () => zone.classList.remove("over"));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
    take(entries.length ? Promise.all(entries.map(filesUnder)).then((own) => own.flat()) : [...event.dataTransfer.files]);
  });
}

async function watch(card) {
  for (;;) {
    const job = await call("GET", `/api/jobs/${card.dataset.job}`);
    if (job.state === "done" || job.state === "failed") return location.reload();
    if (job.total) {
      Object.assign(card.querySelector("progress"), { max: job.total, value: job.done });
      card.querySelector("span").textContent = `${job.done} / ${job.total}`;
    }
    await new Promise((wake) => setTimeout(wake, 400));
  }
}

document.querySelectorAll("[data-job]").forEach((card) => busy(card, () => watch(card)));
