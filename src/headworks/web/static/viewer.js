// A fact's source: in the page's own pane if it has one on view, and else in the drawer.

import { fragment, toast } from "./api.js";

const drawer = document.getElementById("drawer");
const pane = document.querySelector(".pane");
let latest = 0;
let opener = null;

function reveal(viewer) {
  const cited = viewer.querySelector(".paper mark") ?? viewer.querySelector(".cited");
  if (!cited) return;
  // scrollIntoView would move the page too.
  const [paper, table] = [cited.closest(".paper"), cited.closest(".scroll")];
  const [own, around] = [cited, paper].map((element) => element.getBoundingClientRect());
  paper.scrollTop += own.top - around.top - Math.max((around.height - own.height) / 2, 30);
  if (table) table.scrollLeft += own.left - around.left - Math.max((around.width - own.width) / 2, 30);
}

// The page narrows for the drawer, and what was clicked should stay where it was.
function keepingInPlace(change) {
  const top = opener?.getBoundingClientRect().top;
  change();
  if (opener) scrollBy(0, opener.getBoundingClientRect().top - top);
}

export async function showSource(address, from = null) {
  const [turn, isBeside] = [++latest, pane?.offsetParent];
  const viewer = isBeside ? pane : drawer.querySelector("[data-viewer]");
  try {
    const markup = await fragment(isBeside ? `${address}&reach=40` : address);
    if (turn !== latest) return;
    viewer.innerHTML = markup;
  } catch (fault) {
    return toast(fault.message);
  }
  opener?.classList.remove("open");
  (opener = from)?.classList.add("open");
  keepingInPlace(() => (drawer.hidden = Boolean(isBeside)));
  if (!isBeside) viewer.querySelector(".paper").focus();
  reveal(viewer);
}

export function closeSource() {
  if (drawer.hidden) return;
  keepingInPlace(() => (drawer.hidden = true));
  opener?.classList.remove("open");
  opener?.focus({ preventScroll: true });
}

if (pane?.offsetParent) showSource(pane.dataset.viewer);
document.querySelectorAll(".whole").forEach(reveal);
