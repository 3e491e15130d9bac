// Draws each <span class="math"> of the page, whenever it appears or changes. math-worker.js does the typesetting.
// The drawing goes in a shadow root, so the page's own markup stays as the server sent it.

const { worker: WORKER, mathjax: MATHJAX } = document.querySelector("script[data-mathjax]").dataset;
const DEFINES = /\\(?:(?:re)?new(?:command|environment)|[gex]?def|let|DeclareMathOperator|Newextarrow|definecolor|require|begingroup|endgroup)(?![A-Za-z])/;
const PATIENCE = 30_000; // Milliseconds for one formula.
const WIDE = 60; // In ems: the width to break lines at, where the page sets none.
const SCALE = 1.2; // About how much MathJax enlarges its font, to match the height of the page's letters.
const MOST_KEPT = 2000;

const drawings = new Map(); // By job, so that a pane that is drawn again at each key does not flicker.
const shown = new WeakMap(); // Each element's job.
const resizes = new ResizeObserver(() => requestAnimationFrame(refresh));
let missing = []; // The jobs that the page waits for, as [job, element].
let worker, busy;

// A post's formulas share its macros. One beside the list of changes is a copy from the page's last post.
function neighbours(formula, lastPost) {
  const post = formula.closest(".post") ?? (formula.closest(".formula") && lastPost);
  return post || formula.parentElement;
}

// All that its drawing depends on, as JSON. `others` are the formulas of its post that define or label something.
function jobOf(formula, others) {
  const { tex, display } = formula.dataset;
  const precedes = (other) => other.compareDocumentPosition(formula) & Node.DOCUMENT_POSITION_FOLLOWING;
  const refers = /\\(?:eq)?ref\b/.test(tex);
  const serves = (other) =>
    other.dataset.tex !== tex && (DEFINES.test(other.dataset.tex) ? precedes(other) || !formula.closest(".post") : refers);
  const definitions = others.filter(serves).map((other) => other.dataset.tex);
  return JSON.stringify({ definitions, tex, display: display !== undefined, width: widthOf(formula) });
}

// In steps, so that a window that is being resized asks for few drawings. The browser wraps an inline formula itself.
function widthOf(formula) {
  if (!formula.hasAttribute("data-display") || !formula.closest(".post") || !formula.clientWidth) return WIDE;
  const ems = formula.clientWidth / (parseFloat(getComputedStyle(formula).fontSize) * SCALE);
  return Math.max(Math.floor(ems / 2) * 2, 12);
}

function refresh() {
  const posts = new Map();
  const lastPost = [...document.querySelectorAll(".post")].at(-1);
  const jobs = [...document.querySelectorAll(".math[data-tex]")].map((formula) => {
    const post = neighbours(formula, lastPost);
    const matters = ({ dataset: { tex } }) => DEFINES.test(tex) || tex.includes("\\label");
    if (!posts.has(post)) posts.set(post, [...post.querySelectorAll(".math[data-tex]")].filter(matters));
    return [jobOf(formula, posts.get(post)), formula];
  });
  missing = jobs.filter(([job, formula]) => shown.get(formula) !== job);
  showReady();
}

function showReady() {
  for (const [job, formula] of missing) if (drawings.has(job)) show(formula, job);
  missing = missing.filter(([job]) => !drawings.has(job));
  if (missing.length && !busy) typeset(missing[0][0]);
}

function typeset(job) {
  const finish = (drawing) => {
    clearTimeout(busy);
    busy = undefined;
    if (drawings.size >= MOST_KEPT) drawings.delete(drawings.keys().next().value);
    drawings.set(job, drawing);
    showReady();
  };
  const giveUp = (why) => {
    worker.terminate();
    worker = undefined;
    finish({ failure: why });
  };
  worker ??= new Worker(`${WORKER}?mathjax=${encodeURIComponent(MATHJAX)}`);
  worker.onmessage = ({ data }) => finish(data);
  worker.onerror = () => giveUp("MathJax did not load. Reload the page");
  busy = setTimeout(giveUp, PATIENCE, "It takes too long");
  worker.postMessage(JSON.parse(job));
}

function show(formula, job) {
  const { nodes, error, failure } = drawings.get(job);
  const root = formula.shadowRoot ?? formula.attachShadow({ mode: "open" });
  if (nodes) {
    const drawing = part("drawing", ...nodes.map(outermost));
    drawing.role = "img";
    drawing.ariaLabel = formula.dataset.tex;
    root.replaceChildren(drawing);
  } else {
    const message = error ? `TeX error: ${error}` : `Not drawn: ${failure}`;
    root.replaceChildren(part("error", part("source", document.createElement("slot")), " ", part("message", message)));
  }
  shown.set(formula, job);
  if (formula.matches(".post [data-display]")) resizes.observe(formula);
}

function part(name, ...children) {
  const span = document.createElement("span");
  span.part = name;
  span.append(...children);
  return span;
}

// An inline formula comes in pieces, with a place to wrap between each two.
function outermost(node) {
  if (node.tag === "mjx-break") {
    const { size = 4, newline, prebreak } = Object.fromEntries(node.attributes);
    return newline ? document.createElement("br") : prebreak ? "" : part(`gap gap-${size}`, document.createElement("wbr"));
  }
  const svg = built(node);
  svg.part = svg.hasAttribute("viewBox") ? "piece scalable" : "piece"; // One with a \tag fills its line.
  return svg;
}

function built(node) {
  if (typeof node === "string") return node;
  const element = document.createElementNS("http://www.w3.org/2000/svg", node.tag);
  for (const [name, value] of node.attributes) {
    // The content security policy refuses the attribute, but lets a script set the property.
    if (name === "style") element.style.cssText = value;
    else element.setAttribute(name, value);
  }
  element.append(...node.children.map(built));
  return element;
}

new MutationObserver(refresh).observe(document.body, { subtree: true, childList: true, attributeFilter: ["data-tex", "data-display"] });
refresh();
