// What every page has: shortcuts, dialogs, and parts that keep themselves up to date.

const REFRESH_MS = 3000;
const singleKeys = document.getElementById("single-keys");

const isShown = (element) => element.getClientRects().length > 0;
const isTyping = (element) => element.matches("textarea, select, input:not([type=checkbox])");

function step(by) {
  const steps = [...document.querySelectorAll("[data-step]:not(:disabled)")];
  const current = steps.findIndex((element) => element === document.activeElement);
  const at = current >= 0 ? current : steps.findIndex((element) => element.closest(".current"));
  steps[Math.max(0, Math.min(at + by, steps.length - 1))]?.focus();
}

document.addEventListener("keydown", (event) => {
  const dialog = document.querySelector("dialog[open]");
  const scope = dialog ?? document;
  if (event.isComposing || event.altKey) return;
  if (event.ctrlKey || event.metaKey) {
    if (event.key === "Enter" && !event.repeat) scope.querySelector("[data-submit]")?.click();
    return;
  }
  if (isTyping(event.target)) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  if (!singleKeys.checked) return;
  if (!dialog && (event.key === "j" || event.key === "k")) return step(event.key === "j" ? 1 : -1);

  // A key that is held down must not decide one post after another.
  if (event.repeat) return;
  if (!dialog && event.key === "x") return document.querySelector(".current [data-toggle]")?.click();
  // The page's own button wins over one in the notices above it.
  const target = [...scope.querySelectorAll("[data-key]")].findLast(
    (element) => element.dataset.key === event.key && isShown(element),
  );
  if (!target) return;
  event.preventDefault();
  if (isTyping(target)) target.focus();
  else target.click();
});

document.addEventListener("click", (event) => {
  const opener = event.target.closest("[data-opens]");
  if (opener) document.getElementById(opener.dataset.opens).showModal();
});

document.addEventListener("input", (event) => event.target.closest("[data-live] form")?.setAttribute("data-touched", ""));

singleKeys.checked = localStorage.getItem("single keys") !== "off";
singleKeys.addEventListener("change", () => localStorage.setItem("single keys", singleKeys.checked ? "on" : "off"));

async function refresh() {
  const parts = Map.groupBy(document.querySelectorAll("[data-live]"), (part) => part.dataset.live);
  for (const [url, olds] of parts) {
    const response = await fetch(url);
    const signedOut = response.status === 401 || response.status === 403;
    document.getElementById("signed-out").hidden = !signedOut;
    if (signedOut) return;
    if (!response.ok) throw new Error(response.statusText);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const old of olds) {
      const fresh = page.getElementById(old.id);
      // A list must not shift under the pointer or the keyboard.
      const inUse = old.contains(document.activeElement) || old.querySelector(".rows:hover, [data-touched]");
      if (!inUse && fresh.innerHTML !== old.innerHTML) old.replaceChildren(...fresh.childNodes);
    }
  }
}

async function keepFresh() {
  if (!document.hidden) {
    const answered = await refresh().then(
      () => true,
      () => false,
    );
    document.getElementById("offline").hidden = answered;
  }
  setTimeout(keepFresh, REFRESH_MS);
}

setTimeout(keepFresh, REFRESH_MS);
