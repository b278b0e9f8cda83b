// Choosing a folder, editing assumptions in place, and showing a citation over the blueprint.

(() => {
  const byId = (id) => document.getElementById(id);
  const load = async (address, options) => {
    const response = await fetch(address, options).catch(() => null);
    return new DOMParser().parseFromString(await response?.text() ?? "", "text/html");
  };

  function offerFolder(choice) {
    const form = choice.closest("form"), input = form.elements.files, box = choice.querySelector("input");
    choice.hidden = false;
    box.addEventListener("click", () => { [input.webkitdirectory, input.value] = [box.checked, ""]; });
    form.addEventListener("formdata", ({ formData }) => {
      for (const file of input.files) if (file.webkitRelativePath) formData.append("paths", file.webkitRelativePath);
    });
  }

  async function save(form, body, isLatest) {
    const page = await load(location.pathname, { method: "POST", body });
    const shown = byId("blueprint"), fresh = page.getElementById("blueprint");
    if (!fresh || page.querySelector("[data-refused]")) {
      const problem = Object.assign(document.createElement("p"), { className: "problem", role: "alert" });
      problem.textContent = page.querySelector("[data-refused]")?.textContent ?? shown.dataset.failed;
      form.querySelector(".problem")?.remove();
      return form.append(problem);
    }
    if (!isLatest()) return;
    const focused = document.activeElement, top = focused.getBoundingClientRect().top;
    for (const each of fresh.querySelectorAll("details")) each.open = byId(each.id)?.open ?? false;
    shown.replaceWith(fresh);
    const again = fresh.querySelector(`#${CSS.escape(focused.id || "-")}`);
    if (again && !form.contains(focused) && focused.value !== focused.defaultValue) again.value = focused.value;
    again?.focus({ preventScroll: true });
    // What is being edited stays under the hand, wherever it now ranks.
    again?.scrollIntoView({ block: "nearest" });
    if (again) scrollBy(0, again.getBoundingClientRect().top - top);
    byId("said").textContent = fresh.querySelector(".headline").textContent;
  }

  function editInPlace() {
    let saving = Promise.resolve(), latest = 0;
    document.addEventListener("submit", (event) => event.target.matches("[data-inputs]") && event.preventDefault());
    document.addEventListener("change", ({ target }) => {
      const form = target.closest("[data-inputs]");
      if (!form?.reportValidity()) return;
      const turn = ++latest, body = new FormData(form);
      saving = saving.then(() => save(form, body, () => turn === latest));
    });
  }

  function showSources(dialog) {
    let address = location.href;
    document.addEventListener("click", async (event) => {
      const link = event.target.closest("a.citation, dialog .pages a");
      if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      address = new URL(link.getAttribute("href"), address);
      const evidence = (await load(address)).getElementById("evidence");
      if (!evidence) return location.assign(address);
      dialog.lastElementChild.replaceChildren(evidence);
      dialog.showModal();
      (evidence.querySelector("mark") ?? evidence.firstElementChild).scrollIntoView({ block: "center" });
    });
    dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
  }

  if (byId("whole-folder")) offerFolder(byId("whole-folder"));
  if (byId("source-dialog")) { editInPlace(); showSources(byId("source-dialog")); }
  byId("print")?.addEventListener("click", () => print());
})();
