// Says that a file is too large before it is sent, so that the rest of the form is not lost.
document.addEventListener("change", ({ target }) => {
  if (!target.dataset.largest) return;
  const tooLarge = [...target.files].some((file) => file.size > Number(target.dataset.largest));
  if (tooLarge) target.value = "";
  target.setCustomValidity(tooLarge ? "That file is over the size limit." : "");
  target.reportValidity();
  target.setCustomValidity("");
});

// Ctrl+/ goes to the search box.
document.addEventListener("keydown", (event) => {
  const box = document.getElementById("everywhere");
  if (box && event.key === "/" && event.ctrlKey) {
    event.preventDefault();
    box.focus();
  }
});

// Asks before a button in one form throws away a note that was typed in another.
document.addEventListener("submit", (event) => {
  const unsent = [...document.querySelectorAll("textarea, .one-value input")].some(
    (box) => box.form !== event.target && box.value !== box.defaultValue,
  );
  if (unsent && !confirm("What you typed on this page has not been saved. Go on without it?")) {
    event.preventDefault();
  }
});

// Triage by keyboard. A key presses the control with that `data-key`, and j and k walk the rows.
const shortcuts = () => document.getElementById("shortcuts");
const recallShortcuts = () => {
  if (shortcuts()) shortcuts().checked = localStorage.getItem("shortcuts") !== "off";
};
recallShortcuts();
document.addEventListener("htmx:afterSwap", recallShortcuts);

document.addEventListener("change", ({ target }) => {
  if (target === shortcuts()) localStorage.setItem("shortcuts", target.checked ? "on" : "off");
  if (!target.dataset.ticks) return;
  for (const box of document.getElementsByName(target.dataset.ticks)) box.checked = target.checked;
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key === "Enter" && (event.ctrlKey || event.metaKey)) {
    return target.closest("form[data-ctrl-enter]")?.requestSubmit();
  }
  const typing = target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
  if (typing || event.ctrlKey || event.metaKey || event.altKey || !shortcuts()?.checked) return;
  const rows = [...document.querySelectorAll("[data-row]")];
  const step = { j: 1, k: -1 }[key];
  if (step) return rows[Math.max(rows.indexOf(target) + step, 0)]?.focus();
  const control = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (!control) return;
  event.preventDefault();
  control.click();
  document.getElementById(control.dataset.then)?.focus();
});

// Tells the server that a person caused this request, and no timer, so it puts off idle sign-out.
document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.triggeringEvent?.isTrusted) detail.headers["Forewarn-By-Hand"] = "true";
});
