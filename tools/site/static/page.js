// Typeset the formulas, land on the linked section, and unfold the answers for printing.

const { document, katex } = globalThis;

for (const element of document.querySelectorAll(".math")) {
  const displayMode = element.tagName === "DIV";
  katex.render(element.textContent, element, { displayMode, throwOnError: false, strict: false });
}

// Sphinx leaves out the level of the navigation's headings.
for (const caption of document.querySelectorAll("p[role=heading]")) caption.ariaLevel = 2;

// What scrolls sideways must be within reach of the keyboard.
const MAY_SCROLL = ".table-wrapper, .math-wrapper, .math, pre, .picture-window, .privlab-window";
function markScrolling() {
  for (const element of document.querySelectorAll(MAY_SCROLL)) {
    if (element.scrollWidth > element.clientWidth) element.tabIndex = 0;
  }
}

// The formulas' fonts change where lines break, and not every browser keeps its place then.
let hasReaderMoved = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
for (const type of ["wheel", "pointerdown", "keydown"]) {
  addEventListener(type, () => (hasReaderMoved = true), {
    once: true,
    passive: true,
  });
}
function landOnSection() {
  if (!hasReaderMoved) document.querySelector(":target")?.scrollIntoView();
}

addEventListener("load", async () => {
  await document.fonts.ready;
  markScrolling();
  landOnSection();
});
addEventListener("resize", markScrolling);
addEventListener("toggle", markScrolling, { capture: true });

let unfolded = [];
addEventListener("beforeprint", () => {
  unfolded = [...document.querySelectorAll("details:not([open])")];
  for (const answer of unfolded) answer.open = true;
});
addEventListener("afterprint", () => {
  for (const answer of unfolded) answer.open = false;
});
