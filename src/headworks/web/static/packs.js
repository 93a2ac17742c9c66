// Rule packs on the Rules page: downloading one with its remarks, and importing one.

import { busy, call } from "./api.js";

const OUTCOME = "pack-outcome";
const panel = document.getElementById("packs");
const said = panel.querySelector("[role=status]");

async function download(standard) {
  const address = `/api/rules/pack?${new URLSearchParams({ standard })}`;
  const pack = await call("GET", address);
  said.textContent = pack.remarks.map((own) => own.text).join("\n");
  Object.assign(document.createElement("a"), { href: `${address}&format=toml`, download: "" }).click();
}

async function importFrom(input) {
  const body = new FormData();
  body.append("file", input.files[0]);
  // The same file can then be chosen again, once it has been mended.
  input.value = "";
  said.textContent = (await call("POST", "/api/rules/packs", body)).text;
  sessionStorage.setItem(OUTCOME, said.textContent);
  location.reload();
}

function run(work) {
  said.textContent = "";
  busy(panel, work);
}

panel.addEventListener("click", ({ target }) => {
  if (target.dataset.pack) run(() => download(target.dataset.pack));
});
panel.addEventListener("change", ({ target }) => {
  if (target.files?.length) run(() => importFrom(target));
});

said.textContent = sessionStorage.getItem(OUTCOME) ?? "";
if (said.textContent) panel.open = true;
sessionStorage.removeItem(OUTCOME);
