// Stands in for the kernel: it gives the notebook's own view plain controls and stored frames.

import view from "./view.js";

const { document } = globalThis;

const ON_A_PAGE = {
  notices: { late: "This picture is out of date. The next one is loading." },
  fingerScrolls: true,
};
const FAILED = "This picture could not be loaded. Check the connection, and move a control.";

function add(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function modelOf(values) {
  const events = new EventTarget();
  return {
    get: (name) => values[name],
    set(name, value) {
      if (values[name] === value) return;
      values[name] = value;
      events.dispatchEvent(new Event(`change:${name}`));
    },
    on: (name, listener) => events.addEventListener(name, listener),
    save_changes() {},
  };
}

async function download(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address}: ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

const parse = (bytes) => JSON.parse(new TextDecoder().decode(bytes));

function frameLoader(folder) {
  const loaded = new Map();
  return async (shown) => {
    const name = shown.join("-");
    if (!loaded.has(name)) {
      const bytes = await download(`${folder}${name}.frame`);
      const end = bytes.indexOf(10);
      const layer = bytes.subarray(end + 1);
      loaded.set(name, { ...parse(bytes.subarray(0, end)), layer, shown, serial: name });
    }
    return loaded.get(name);
  };
}

function addSlider(parent, { name, labels }, model) {
  const row = add(parent, "label", { className: "control", textContent: name });
  const input = add(row, "input", { type: "range", max: labels.length - 1, ariaLabel: name });
  const readout = add(row, "span");
  input.oninput = () => model.set("index", input.valueAsNumber);
  return (index) => {
    input.value = index;
    input.ariaValueText = readout.textContent = labels[index];
  };
}

function addChoice(parent, { name, labels }, model) {
  const row = add(parent, "div", { className: "control", role: "group", ariaLabel: name });
  row.append(name);
  const buttons = labels.map((textContent, index) =>
    add(row, "button", { textContent, onclick: () => model.set("index", index) })
  );
  return (index) => buttons.forEach((button, i) => (button.ariaPressed = i === index));
}

function addControls(parent, { controls, buttons }) {
  const models = controls.map((control) => {
    const model = modelOf({ index: control.start });
    const show = (control.isSlider ? addSlider : addChoice)(parent, control, model);
    model.on("change:index", () => show(model.get("index")));
    show(control.start);
    return model;
  });
  const row = add(parent, "div", { className: "control shortcuts" });
  for (const [textContent, moves] of Object.entries(buttons)) {
    const onclick = () => Object.entries(moves).forEach(([i, to]) => models[i].set("index", to));
    add(row, "button", { textContent, onclick });
  }
  return models;
}

// One frame is on its way at a time, so a fast drag asks only for the newest setting.
function follow(controls, model, frameAt) {
  const wanted = () => controls.map((control) => control.get("index"));
  let isLoading = false;
  async function catchUp() {
    if (isLoading) return;
    isLoading = true;
    while (String(wanted()) !== String(model.get("frame").shown)) {
      const shown = wanted();
      model.set("frame", await frameAt(shown).catch(() => ({ sentence: FAILED, shown })));
    }
    isLoading = false;
  }
  for (const control of controls) control.on("change:index", () => queueMicrotask(catchUp));
}

// It waits for no download before it takes its room, so that the text below it never moves.
async function play(element) {
  const folder = element.dataset.frames;
  const about = JSON.parse(element.dataset.about);
  const frameAt = frameLoader(folder);
  const background = download(`${folder}background.webp`);
  const shown = about.controls.map(({ start }) => start);
  const layer = frameAt(shown).then((first) => first.layer);
  const frame = { ...about.firstFrame, layer, shown, serial: shown.join("-") };
  const controls = addControls(element, about);
  const references = about.controls.map(({ labels }, id) => (
    { id, trait: "index", last: labels.length - 1 }
  ));
  const model = modelOf({
    ...about,
    controls: references,
    background,
    frame,
    ...ON_A_PAGE,
  });
  follow(controls, model, frameAt);
  const host = { getModel: (id) => controls[id] };
  await view.render({ model, el: add(element, "div"), host, signal: new AbortController().signal });
}

for (const element of document.querySelectorAll(".explorer")) {
  play(element).catch(() => {
    element.textContent = "This explorer could not be loaded. Check the connection, and reload.";
  });
}
