// Adapts Sphinx's search: accents do not matter, and an excerpt's formulas are typeset.

const { document, DOMParser, katex, Stemmer } = globalThis;

const BEFORE = 100;
const LENGTH = 260;
const NOT_TEXT = ".headerlink, script, style, .no-search";
// While an excerpt is cut, one private-use character stands for each formula.
const FIRST_MARK = 0xe000;
const MARK = /([\ue000-\uf8ff])/;

// Letter by letter, so that a place in the result is the same place in the text.
const plainLetter = (letter) => [...letter.normalize("NFD")][0];
const withoutAccents = (text) => text.replace(/\P{ASCII}/gu, plainLetter);

globalThis.Stemmer = class {
  #english = new Stemmer();

  stemWord(word) {
    return this.#english.stemWord(withoutAccents(word));
  }
};

function textAndFormulas(html, anchor) {
  const page = new DOMParser().parseFromString(html, "text/html");
  const part = page.getElementById(anchor.slice(1)) ??
    page.querySelector("[role=main]");
  for (const element of part.querySelectorAll(NOT_TEXT)) element.remove();
  // A displayed formula is too large for an excerpt.
  for (const element of part.querySelectorAll("div.math")) {
    element.replaceWith(" … ");
  }
  const formulas = [];
  for (const element of part.querySelectorAll("span.math")) {
    element.replaceWith(String.fromCharCode(FIRST_MARK + formulas.length));
    formulas.push(element.textContent);
  }
  return [part.textContent.replace(/\s+/g, " "), formulas];
}

function around(text, stems) {
  const plain = withoutAccents(text).toLowerCase();
  const place = [...stems].map((stem) => plain.indexOf(stem)).find((each) => each >= 0) ??
    0;
  const start = place > BEFORE ? text.lastIndexOf(" ", place - BEFORE) + 1 : 0;
  const end = text.indexOf(" ", start + LENGTH);
  const words = end < 0 ? text.slice(start) : `${text.slice(start, end)} …`;
  return start ? `… ${words}` : words;
}

function excerpt(html, stems, anchor) {
  const [text, formulas] = textAndFormulas(html, anchor);
  const paragraph = Object.assign(document.createElement("p"), {
    className: "context",
  });
  for (const piece of around(text, stems).split(MARK)) {
    const span = paragraph.appendChild(document.createElement("span"));
    const formula = formulas[piece.charCodeAt(0) - FIRST_MARK];
    if (formula) {
      katex.render(formula, span, { throwOnError: false, strict: false });
    } else span.textContent = piece;
  }
  return paragraph;
}

// deno-lint-ignore no-undef -- Sphinx declares it with const, so it is not on globalThis.
Search.makeSearchSummary = excerpt;
