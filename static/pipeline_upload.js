// Sends snapshots without leaving the page, so that after a refusal the chosen files are still there.

const form = document.getElementById("upload"), problem = document.getElementById("problem");
const progress = form.querySelector("progress");

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (!progress.hidden) return;
  [progress.hidden, problem.hidden] = [false, true];
  const answer = await fetch(form.action, { method: "POST", body: new FormData(form) }).catch(() => null);
  if (answer?.redirected) location.assign(answer.url);
  else {
    const page = new DOMParser().parseFromString((await answer?.text()) ?? "", "text/html");
    problem.textContent = (page.getElementById("problem") ?? page.querySelector("main p"))?.textContent || form.dataset.failed;
    problem.hidden = false;
  }
  progress.hidden = true;
});
