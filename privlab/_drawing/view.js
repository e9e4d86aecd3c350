// An explorer's picture and sentence. It knows only models with get, set, on and send, so they
// may as well hand it stored frames as come from a kernel.
//
//   size        width and height in CSS pixels
//   controls    each control's model id, the trait with its state, and its last index
//   background  PNG of what never moves
//   frame       layer (PNG of the rest, or null after an error), its corner, the sentence, any
//               shaded tokens (text, color, title), and the controls' states that it shows
//   pads        boxes that take the pointer, with grips: the sliders that a position sets
//   sequence    the slider that the play button steps through, or null
//   working     the kernel is busy with a slow button
//   edited      the name of a drawn function that has been defined anew, or ""
//   notices     optional: other words for NOTICES, where there is no kernel
//   fingerScrolls  optional: a finger only taps the picture, and a swipe is left to the page
//   scale       set here: device pixels for each CSS pixel of `size`
//
// Without a kernel, a picture may also be a WebP file, or a promise of one.

const { document, Image, ResizeObserver } = globalThis;

const PATIENCE_MS = 800;
const STEP_MS = 350;
const REACH_PX = 24;
const TAP_PX = 10;
const RUN_AGAIN = "choose Run ▸ Run All Cells.";
const NOTICES = {
  working: "Working…",
  late: "This picture is out of date. It will catch up when the kernel is free. " +
    `If the kernel has stopped or restarted, ${RUN_AGAIN}`,
  dead:
    `The kernel has restarted, so the controls no longer move this picture. Please ${RUN_AGAIN}`,
};

function add(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// Not through a Blob, whose trip to another process and back delays each frame by 10 ms.
async function decode(picture) {
  const png = await picture;
  if (!png) return null;
  const bytes = new Uint8Array(png.buffer, png.byteOffset, png.byteLength);
  const text = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  const image = Object.assign(new Image(), { src: `data:image/png;base64,${btoa(text)}` });
  return new Promise((resolve) => (image.onload = () => resolve(image)));
}

async function findControls(model, host) {
  return await Promise.all(
    model.get("controls").map(async ({ id, trait, last }) => {
      const control = await host.getModel(id);
      return {
        last,
        get: () => control.get(trait),
        watch: (listener) => control.on(`change:${trait}`, listener),
        set(state) {
          control.set(trait, state);
          control.save_changes();
        },
      };
    }),
  );
}

function showFrames(model, canvas, passage, sentence, onShown) {
  let background = decode(model.get("background"));
  function showWords(frame) {
    passage.replaceChildren();
    for (const [textContent, color, title] of frame.tokens ?? []) {
      add(passage, "span", { textContent, title }).style.backgroundColor = color;
    }
    sentence.textContent = frame.sentence;
    sentence.classList.toggle("privlab-problem", !frame.layer);
  }
  async function show() {
    const frame = model.get("frame");
    const [below, above] = await Promise.all([background, decode(frame.layer)]);
    if (frame !== model.get("frame")) return;
    if (canvas.width !== below.width) [canvas.width, canvas.height] = [below.width, below.height];
    const context = canvas.getContext("2d");
    context.clearRect(0, 0, canvas.width, canvas.height);
    if (above) {
      context.drawImage(below, 0, 0);
      context.drawImage(above, ...frame.corner);
    }
    canvas.dataset.frame = frame.serial;
    showWords(frame);
    onShown();
  }
  model.on("change:background", () => (background = decode(model.get("background"))));
  // A new background comes in the same message as its frame, so let both arrive first.
  model.on("change:frame", () => queueMicrotask(show));
  showWords(model.get("frame")); // so that the view has its height before its picture comes
  return show();
}

// The browser compares the controls with the frame, since a dead kernel can tell it nothing.
function watchForStaleness(model, controls, notice) {
  let timer, isDead = false, pressedAt = null;
  const isCurrent = () => {
    const { shown, serial } = model.get("frame");
    return serial !== pressedAt && controls.every((control, i) => control.get() === shown[i]);
  };
  function say(kind) {
    const name = model.get("edited");
    const edited = name && `${name} has changed. Run this picture's cell again, to draw it anew.`;
    notice.textContent = (model.get("notices") ?? NOTICES)[kind] ?? edited ?? "";
  }
  function check() {
    if (isDead || model.get("working")) say(isDead ? "dead" : "working");
    else if (isCurrent()) say();
    else if (!timer) timer = setTimeout(() => isDead || say("late"), PATIENCE_MS);
  }
  function restart() {
    timer = clearTimeout(timer);
    check();
  }
  for (const control of controls) control.watch(() => (isCurrent() ? restart() : check()));
  model.on("change:working", restart);
  model.on("change:edited", restart);
  model.on("comm_live_update", () => {
    isDead = true;
    restart();
  });
  return {
    isCurrent,
    frameShown() {
      say();
      restart();
    },
    pressed() {
      pressedAt = model.get("frame").serial;
      check();
    },
  };
}

function addPad(model, controls, picture, { box, grips }, onPress) {
  const pad = add(picture, "div", {
    className: "privlab-pad",
    title: "Click or drag",
  });
  ["left", "top", "width", "height"].forEach((
    side,
    i,
  ) => (pad.style[side] = `${100 * box[i]}%`));
  const fingerScrolls = model.get("fingerScrolls");
  // A finger may still scroll the page, unless up and down mean something here.
  const usesHeight = grips.some((grip) => grip.y);
  if (!fingerScrolls) pad.style.touchAction = usesHeight ? "none" : "pan-y";

  // For each slider of a grip, how many pixels each of its settings lies from the pointer.
  function gaps(grip, event) {
    const { left, top, width, height } = pad.getBoundingClientRect();
    const sides = [[grip.x, event.clientX - left, width], [grip.y, event.clientY - top, height]];
    return sides.filter(([slider]) => slider).map(([{ control, places }, at, length]) => [
      controls[control],
      places.map((place) => Math.abs(place * length - at)),
    ]);
  }
  const distance = (grip, event) =>
    Math.hypot(
      ...gaps(grip, event).map(([control, each]) => each[control.get()]),
    );
  let held, start, isDragging;
  const travel = (
    event,
  ) => [event.clientX - start.clientX, event.clientY - start.clientY];
  // Until a finger has moved sideways or lifted, it may be about to scroll the page.
  function beginsDrag(event) {
    if (event.pointerType === "mouse") return true;
    const [across, down] = travel(event).map(Math.abs);
    return !fingerScrolls && (usesHeight || across > Math.max(down, TAP_PX));
  }
  function move(event) {
    for (const [control, each] of gaps(held, event)) {
      control.set(each.indexOf(Math.min(...each)));
    }
  }
  function drag(event) {
    if (!held) return;
    isDragging ||= beginsDrag(event);
    if (isDragging) move(event);
  }
  pad.onpointerdown = (event) => {
    if (event.button) return;
    held = grips.find((grip) => distance(grip, event) < REACH_PX) ?? grips[0];
    pad.setPointerCapture(event.pointerId);
    [start, isDragging] = [event, false];
    drag(event);
  };
  pad.onpointermove = drag;
  pad.onpointerup = (event) => {
    if (!held) return;
    const isTap = !isDragging && Math.hypot(...travel(event)) <= TAP_PX;
    if (isTap) move(event);
    if (held.presses && (isTap || isDragging)) {
      // With the states, because a slider's last move may still be waiting its turn.
      model.send({ press: held.presses, states: controls.map((control) => control.get()) });
      onPress();
    }
    held = null;
  };
  pad.onpointercancel = () => (held = null);
}

function addPlayButton(row, slider, isCurrent, signal) {
  const button = add(row, "button", { className: "privlab-play", textContent: "▶ Play" });
  let timer;
  function stop() {
    timer = clearInterval(timer);
    button.textContent = "▶ Play";
  }
  function step() {
    if (slider.get() === slider.last) stop();
    else if (isCurrent()) slider.set(slider.get() + 1); // so a slow link skips no step
  }
  button.onclick = () => {
    if (timer) return stop();
    if (slider.get() === slider.last) slider.set(0);
    button.textContent = "■ Stop";
    timer = setInterval(step, STEP_MS);
  };
  signal.addEventListener("abort", stop);
}

// The number beside a slider takes typing, and then ignores it.
function lockReadouts(el) {
  const readouts = el.closest(".privlab-explorer")?.querySelectorAll(".widget-readout");
  for (const readout of readouts ?? []) readout.contentEditable = false;
}

function listenToControls(el, onPress, signal) {
  const on = (type, selector, listener) =>
    addEventListener(type, (event) => {
      const isOurs = event.target.closest?.(".privlab-explorer")?.contains(el);
      if (isOurs && event.target.closest(selector)) listener(event);
    }, { capture: true, signal });
  on("click", ".widget-button", onPress);
  // Notebook 7 would take these keys for its own shortcuts. It may keep the others.
  on("keydown", "[role=slider], button", ({ target, key, shiftKey, ctrlKey, metaKey }) => {
    const isForTheControl = target.role === "slider" ? key.startsWith("Arrow") : key === "Enter";
    const isPlain = !(shiftKey || ctrlKey || metaKey);
    target.toggleAttribute("data-lm-suppress-shortcuts", isForTheControl && isPlain);
  });
}

async function render({ model, el, host, signal }) {
  const [width, height] = model.get("size");
  el.classList.add("privlab-view", "mathjax_ignore", "tex2jax_ignore");
  el.style.setProperty("--width", width);
  // On a narrow page, the website lets the picture pan inside this window.
  const pictureWindow = add(el, "div", { className: "privlab-window" });
  const picture = add(pictureWindow, "div", { className: "privlab-picture" });
  const canvas = add(picture, "canvas", {
    role: "img",
    ariaLabel: model.get("alt"),
  });
  canvas.style.aspectRatio = `${width} / ${height}`;
  const passage = add(el, "div", { className: "privlab-tokens" });
  const row = add(el, "div", { className: "privlab-words" });
  const sentence = add(row, "div", { role: "status" });

  const controls = await findControls(model, host);
  const notice = add(picture, "div", { className: "privlab-notice", role: "alert" });
  const watch = watchForStaleness(model, controls, notice);
  for (const pad of model.get("pads")) addPad(model, controls, picture, pad, watch.pressed);
  listenToControls(el, watch.pressed, signal);
  const sequence = controls[model.get("sequence")];
  if (sequence) addPlayButton(row, sequence, watch.isCurrent, signal);

  function fit() {
    lockReadouts(el); // only now is the view in the page
    const needed = Math.ceil(4 * globalThis.devicePixelRatio * canvas.clientWidth / width - 0.05) /
      4;
    if (Math.min(needed, 3) <= model.get("scale")) return;
    model.set("scale", Math.min(needed, 3));
    model.save_changes();
  }
  const sizes = new ResizeObserver(fit);
  sizes.observe(canvas);
  addEventListener("resize", fit, { signal }); // zooming changes no size in CSS pixels
  signal.addEventListener("abort", () => sizes.disconnect());
  await showFrames(model, canvas, passage, sentence, watch.frameShown);
}

export default { render };
