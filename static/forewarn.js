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
  const unsent = [...document.querySelectorAll("textarea")].some(
    (box) => box.form !== event.target && box.value !== box.defaultValue,
  );
  if (unsent && !confirm("What you typed on this page has not been saved. Go on without it?")) {
    event.preventDefault();
  }
});
