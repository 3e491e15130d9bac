// Shows what a threshold would have done as its slider moves. Without this, the form does the same.

const PAUSE_MS = 120;
const [form, slider, field, outcome] = ["trial", "slider", "value", "outcome"].map((id) => document.getElementById(id));
let pause;
let latest;

async function show(url) {
  const response = await fetch(url);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("outcome");
  if (url !== latest) return;
  outcome.replaceChildren(...fresh.childNodes);
  outcome.inert = false;
  history.replaceState(null, "", url);
}

form.addEventListener("input", ({ target }) => {
  (target === slider ? field : slider).value = target.value;
  outcome.inert = true; // Its Save button is for the value before this one.
  clearTimeout(pause);
  latest = form.checkValidity() && `${form.action}?${new URLSearchParams(new FormData(form))}`;
  if (latest) pause = setTimeout(() => show(latest).catch(() => form.submit()), PAUSE_MS);
});
