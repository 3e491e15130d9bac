// Copies a report's Markdown.

document.getElementById("copy").addEventListener("click", async () => {
  const markdown = document.getElementById("markdown");
  const status = document.getElementById("copied");
  try {
    await navigator.clipboard.writeText(markdown.value);
    status.textContent = "Copied.";
  } catch {
    markdown.select();
    status.textContent = "The browser would not copy it. It is selected, so copy it yourself.";
  }
});
