// The graph's canvas: a click on a node adds its neighbours, and one on an edge opens its source.

import { busy, call, fragment, toast } from "./api.js";
import { showSource } from "./viewer.js";

const COLOURS = ["#1288ad", "#d9663f", "#3f9a62", "#8d6bc4", "#d29a1c", "#c8538b", "#5f7385", "#2aa5a0", "#8a7a3a"];
const [canvas, panel, filters] = ["canvas", "entity", "kinds"].map((id) => document.getElementById(id));
// Past this, nodes would crowd one another's labels. A larger graph is shown around the chosen node, and dragged.
const LEAST_ZOOM_TO_FIT = 0.7;
const [NODE_FONT, EDGE_FONT] = [13, 11];
const colours = new Map();
let shown = canvas?.dataset.start;

const graph =
  canvas &&
  cytoscape({
    container: canvas,
    maxZoom: 1.5,
    minZoom: 0.15,
    style: [
      { selector: "node", style: { label: "data(label)", "background-color": "data(colour)", width: 20, height: 20, "font-size": NODE_FONT, color: "#1b2730", "text-valign": "bottom", "text-margin-y": 3 } },
      { selector: "node.current", style: { width: 32, height: 32, "font-weight": "bold", "border-width": 3, "border-color": "#10303f" } },
      { selector: "edge", style: { label: "data(label)", width: 1.5, "font-size": EDGE_FONT, color: "#5a6a76", "line-color": "#c3ced6", "target-arrow-color": "#c3ced6", "target-arrow-shape": "triangle", "curve-style": "bezier", "text-rotation": "autorotate", "text-background-color": "#fff", "text-background-opacity": 1, "text-events": "yes" } },
      { selector: ".hidden", style: { display: "none" } },
    ],
  });

// Labels keep their size on the screen as the graph shrinks.
function sizeLabels() {
  const scale = 1 / Math.min(Math.max(graph.zoom(), LEAST_ZOOM_TO_FIT), 1);
  graph.nodes().style("font-size", NODE_FONT * scale);
  graph.edges().style("font-size", EDGE_FONT * scale);
}

function layOut(entity) {
  graph.layout({ name: "cose", animate: false, idealEdgeLength: 130, nodeRepulsion: 400000, padding: 36 }).run();
  if (graph.zoom() < LEAST_ZOOM_TO_FIT) graph.zoom(LEAST_ZOOM_TO_FIT).center(graph.getElementById(entity));
  sizeLabels();
}

function filter() {
  const hidden = new Set([...filters.querySelectorAll("input:not(:checked)")].map((box) => box.value));
  graph.nodes().forEach((node) => void node.toggleClass("hidden", hidden.has(node.data("kind"))));
}

function colourOf({ kind, kind_label }) {
  if (!colours.has(kind)) {
    colours.set(kind, COLOURS[colours.size % COLOURS.length]);
    const box = Object.assign(document.createElement("input"), { type: "checkbox", checked: true, value: kind, onchange: filter });
    box.style.accentColor = colours.get(kind);
    filters.appendChild(Object.assign(document.createElement("label"), { className: "chip" })).append(box, kind_label);
  }
  return colours.get(kind);
}

async function describe(query = "") {
  const entity = shown;
  const markup = await fragment(`/graph/entities/${encodeURIComponent(entity)}${query}`);
  if (entity === shown) panel.innerHTML = markup;
}

async function expand(entity) {
  shown = entity;
  const address = new URL(location);
  address.searchParams.set("entity", entity);
  history.replaceState(null, "", address);
  const [found] = await Promise.all([call("GET", `/api/graph/entities/${encodeURIComponent(entity)}/neighbours`), describe()]);
  const isNew = (own) => graph.getElementById(own.id).empty();
  const centre = graph.getElementById(entity).position() ?? { x: 0, y: 0 };
  const nodes = found.nodes.filter(isNew).map((node, n, all) => {
    const [letters, angle] = [[...node.name], (2 * Math.PI * n) / all.length];
    const most = /[一-鿿]/.test(node.name) ? 10 : 22;
    const label = letters.length > most ? `${letters.slice(0, most).join("")}…` : node.name;
    return { data: { ...node, label, colour: colourOf(node) }, position: { x: centre.x + 150 * Math.cos(angle), y: centre.y + 150 * Math.sin(angle) } };
  });
  graph.add([...nodes, ...found.edges.filter(isNew).map((data) => ({ data }))]);
  graph.nodes().removeClass("current").getElementById(entity).addClass("current");
  filter();
  if (nodes.length) layOut(entity);
  document.getElementById("more").textContent = found.more ? canvas.dataset.more.replace("{count}", found.more) : "";
}

if (graph) {
  canvas.graph = graph;
  graph.on("zoom", sizeLabels);
  graph.on("tap", "node", ({ target }) => busy(canvas, () => expand(target.id())));
  graph.on("tap", "edge", ({ target }) => showSource(target.data("link")));
  panel.addEventListener("click", (event) => {
    const link = event.target.closest(".pager a");
    if (!link) return;
    event.preventDefault();
    describe(link.search).catch((fault) => toast(fault.message));
  });
  busy(canvas, () => expand(shown));
}
