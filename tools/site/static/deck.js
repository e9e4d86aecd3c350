// Start reveal.js, fit each slide to the screen, and keep a clicker working beside the sliders.

const { document, ResizeObserver, Reveal } = globalThis;

// In percent of the live slides' size. A slide that needs less than the smallest is too full.
const LARGEST = 125;
const SMALLEST = 85;
const STEP = 5;
const CLICKER_KEYS = [" ", "PageDown", "PageUp", "b", "."];

const slides = [...document.querySelectorAll(".slides > section")];

function overflows(slide) {
  const cells = slide.firstElementChild;
  return cells.scrollHeight > cells.clientHeight ||
    cells.scrollWidth > cells.clientWidth;
}

function resize(slide, percent) {
  slide.dataset.percent = percent;
  slide.style.setProperty("--privlab-px", `${percent / 100}px`);
}

// Fonts differ between computers, so only the browser can tell what fits. A slide never grows
// again, and has room for all its reasons, so that it holds still while it is used.
function shrinkToFit(slide) {
  const folded = slide.querySelectorAll("details:not([open])");
  for (const reason of folded) reason.open = true;
  slide.classList.add("measured");
  while (slide.dataset.percent > SMALLEST && overflows(slide)) {
    resize(slide, slide.dataset.percent - STEP);
  }
  slide.classList.remove("measured");
  for (const reason of folded) reason.open = false;
}

// An answer has a slide of its own, so there is nothing to hide it from.
for (const answer of document.querySelectorAll(".cell > details")) {
  answer.open = true;
}

for (const slide of slides) resize(slide, LARGEST);
slides.forEach(shrinkToFit);
document.fonts.addEventListener(
  "loadingdone",
  () => slides.forEach(shrinkToFit),
);

for (const explorer of document.querySelectorAll(".explorer")) {
  explorer.toggleAttribute("data-prevent-swipe", true);
  // Another frame may come with a longer sentence.
  const refit = () =>
    globalThis.requestAnimationFrame(() => shrinkToFit(explorer.closest("section")));
  new ResizeObserver(refit).observe(explorer);
}

// reveal.js ignores every key while a slider has the focus.
addEventListener("keydown", ({ key }) => {
  if (CLICKER_KEYS.includes(key)) document.activeElement.blur();
}, { capture: true });

document.querySelector("#print").onclick = () => globalThis.print();
// The overview has a layout of its own, which would print blank answers.
addEventListener("beforeprint", () => Reveal.toggleOverview(false));

Reveal.initialize({
  width: 1280,
  height: 720,
  margin: 0,
  minScale: 0.1,
  maxScale: 10,
  center: false,
  hash: true,
  hashOneBasedIndex: true,
  slideNumber: "c/t",
  transition: "none",
  controlsTutorial: false,
  scrollActivationWidth: null, // Its view for phones would rebuild the slides that get printed.
});
