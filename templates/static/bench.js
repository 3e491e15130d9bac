// Working on one draft. The server makes every text and diff; this only reports what the person did.

const PAUSE_MS = 200;
const GLANCE_MS = 400; // So that a double click or a bouncing key cannot approve the next post unseen.
const KEEP_MS = 7 * 24 * 3600 * 1000;

const $ = (id) => document.getElementById(id);
const bench = $("bench");
const start = JSON.parse(bench.dataset.start);
const editable = !("fixed" in bench.dataset);
const storageKey = start.key && `draft ${start.key}`;
const imageOrigins = document.querySelector("meta[name=image-origins]").content.split(" ");

let saved; // The draft that the text fields were last filled from. Typing since then is measured against it.
let ownSummary; // null while the summary follows the changes.
let current = null; // The key of the change in hand.
let wantsImages = false;
let safeBody = start.state.body; // The last text that the person has some other copy of.
let pause;
let last = Promise.resolve();

const work = () => ({ saved, title: $("title").value, body: $("body").value, summary: ownSummary });

function fill(state) {
  saved = state.saved;
  $("title").value = state.title;
  $("body").value = state.body;
}

function takeUp(state) {
  fill(state);
  ownSummary = state.summary;
  if (ownSummary !== null) $("summary").value = ownSummary;
}

// Requests go one at a time, each with the state that the one before it left.
function inTurn(job) {
  last = last.then(job).catch((error) => {
    $("by-hand")?.close();
    showProblems([error.message]);
  });
}

async function send(url, extra) {
  const response = await fetch(url, {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-CSRF-Token": document.querySelector("meta[name=csrf]").content },
    body: JSON.stringify({ ...work(), source: start.source, ...extra }),
  }).catch(() => {
    throw new Error("Copydesk did not answer. Your text is still here.");
  });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

// `url` is for an action that may move any switch.
async function redraw(toggle, url) {
  clearTimeout(pause);
  // A switch refills the fields, which would lose whatever was typed meanwhile.
  const refills = Boolean(toggle ?? url);
  const lock = (locked) => ($("title").readOnly = $("body").readOnly = locked);
  lock(refills);
  const view = await send(url ?? bench.dataset.url, { toggle }).finally(() => lock(false));
  if (refills) fill(view);
  if (url) showListed(view.listed);
  start.blank = view.blank ?? start.blank;

  const hadFocus = $("changes").contains(document.activeElement);
  for (const [id, html] of Object.entries(view.parts)) $(id).innerHTML = html.trim();
  if (hadFocus) switchOf(current)?.focus({ preventScroll: true });
  if ($("summary") && ownSummary === null) $("summary").value = view.summary;
  showProblems(view.problems ?? []);
  highlight();
  showImages();
  remember();
  return view;
}

// Stops if the settings have ruled a change out since the fields were filled. Not done at every redraw, since
// refilling moves the caret.
async function catchUp() {
  const view = await redraw();
  if (!view.outdated) return;
  fill(view);
  remember();
  throw new Error(view.problems.join(" "));
}

function showListed(listed) {
  const [words, undo] = $("listed").children;
  $("listed").hidden = !listed;
  if (!listed) return;
  words.textContent = `Copydesk now leaves “${listed.word}” alone, in every post.`;
  undo.hidden = !listed.undo;
  undo.onclick = () => inTurn(() => redraw(undefined, listed.undo));
}

function showProblems(problems) {
  $("problems").replaceChildren(
    ...problems.map((problem) => Object.assign(document.createElement("li"), { textContent: problem })),
  );
}

// A skipped post, or a reloaded page, keeps the reviewer's work.
function remember() {
  const now = work();
  const sameAs = (state) => Object.keys(now).every((key) => sameValue(now[key], state[key]));
  $("reset").hidden = !editable || sameAs(start.blank);
  if ($("follow")) $("follow").hidden = !editable || ownSummary === null;
  if (!storageKey) return;
  if (sameAs(start.state)) localStorage.removeItem(storageKey);
  else localStorage.setItem(storageKey, JSON.stringify({ ...now, at: Date.now() }));
}

const sameValue = (one, other) => JSON.stringify(one) === JSON.stringify(other);

function forgetOldDrafts() {
  for (const [key, value] of Object.entries(localStorage)) {
    if (key.startsWith("draft ") && JSON.parse(value).at < Date.now() - KEEP_MS) localStorage.removeItem(key);
  }
}

function typed() {
  remember();
  clearTimeout(pause);
  pause = setTimeout(() => inTurn(redraw), PAUSE_MS);
}

const hasTyping = () => bench.querySelector('[data-toggle^="t-"]') !== null;
const switchOf = (key) => bench.querySelector(`[data-toggle="${key}"]`);

function highlight() {
  for (const element of bench.querySelectorAll("[data-row], [data-mark]")) {
    element.classList.toggle("current", (element.dataset.row ?? element.dataset.mark) === current);
  }
}

function show(view) {
  bench.dataset.view = view;
  for (const tab of bench.querySelectorAll("[data-show]")) tab.ariaPressed = tab.dataset.show === view;
  if (view === "edit") $("body").focus();
  showImages();
}

function showImages() {
  const pictures = [...bench.querySelectorAll(".picture")].filter(({ dataset }) =>
    imageOrigins.some((origin) => dataset.src.startsWith(`${origin}/`)),
  );
  $("images").hidden = wantsImages || !pictures.length;
  for (const picture of wantsImages ? pictures : []) {
    const { src, alt } = picture.dataset;
    picture.replaceWith(Object.assign(new Image(), { referrerPolicy: "no-referrer", alt, src }));
  }
}

async function copy(field) {
  if (field === "summary") await redraw();
  await navigator.clipboard.writeText($(field).value);
  if (field === "body") safeBody = $("body").value;
  $("copied").textContent = `The ${field} is on the clipboard.`;
}

const warnings = () => [...bench.querySelectorAll(".change.risky:not(.off)")].map((row) => row.dataset.row);
let leaving = false;

async function decide(button) {
  if (leaving) return;
  const seen = warnings();
  if (button.id === "approve") await catchUp();
  if (button.id === "approve" && warnings().some((key) => !seen.includes(key))) {
    throw new Error("Your latest edit may alter the meaning. Look at the marked change, then approve again.");
  }
  const { next } = await send(button.dataset.decides);
  leaving = true;
  if (storageKey) localStorage.removeItem(storageKey);
  location.assign(next);
}

document.addEventListener("click", (event) => {
  const target = event.target.closest("button, [data-toggle], [data-mark]");
  if (!target) return;
  const { toggle, mark, show: view, copies, decides, never } = target.dataset;
  if (toggle || (mark && editable && getSelection().isCollapsed)) {
    event.preventDefault(); // The switch moves when the text does.
    current = toggle ?? mark;
    inTurn(() => redraw(toggle ?? mark));
  } else if (never) {
    inTurn(() => redraw(undefined, `${location.pathname}/changes/${never}/never`));
  } else if (view) {
    show(view);
  } else if (copies) {
    inTurn(() => copy(copies));
  } else if (decides) {
    inTurn(() => decide(target));
  }
});

$("changes").addEventListener("focusin", (event) => {
  if (current === event.target.dataset.toggle) return;
  current = event.target.dataset.toggle;
  highlight();
  if (event.target.matches(":focus-visible")) {
    bench.querySelector(".mark.current")?.scrollIntoView({ block: "nearest" });
    event.target.closest("li").scrollIntoView({ block: "nearest" });
  }
});
$("title").addEventListener("input", typed);
$("body").addEventListener("input", typed);
$("summary")?.addEventListener("input", () => {
  ownSummary = $("summary").value;
  typed();
});
$("follow")?.addEventListener("click", () => {
  ownSummary = null;
  inTurn(redraw);
});
$("reset").addEventListener("click", () => {
  if (hasTyping() && !confirm("Drop what you typed, and go back to the proposed edit?")) return;
  inTurn(() => {
    takeUp(start.blank);
    return redraw();
  });
});
$("images").addEventListener("click", () => {
  wantsImages = true;
  show(bench.dataset.view === "changes" ? "preview" : bench.dataset.view);
});
$("copy")?.addEventListener("click", () => {
  $("by-hand").showModal();
  inTurn(() => copy("body").finally(catchUp));
});
// A checked draft is kept nowhere.
addEventListener("beforeunload", (event) => {
  if (start.source && hasTyping() && $("body").value !== safeBody) event.preventDefault();
});
// The back button must not bring back a page whose edit has been decided.
addEventListener("pageshow", (event) => event.persisted && start.key && location.reload());

forgetOldDrafts();
const kept = storageKey && localStorage.getItem(storageKey);
takeUp(kept ? JSON.parse(kept) : start.state);
$("body").setSelectionRange(0, 0);
remember();
showImages();
if (kept) inTurn(catchUp);
if ($("approve")) setTimeout(() => ($("approve").disabled = false), GLANCE_MS);
