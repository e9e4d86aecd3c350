// Downloads all of a learner's work as one zip file, and restores such a file. `privlab restore`
// reads the same format, by the same rules.

import { unzipSync, zipSync } from "./fflate.js";
import { bytesOfText, namesBeside, parsed, published, savedFiles, textOf, write } from "./files.js";
import { notify } from "./messages.js";
import { openDocuments, saveEverything } from "./saving.js";

const { document } = globalThis;
const MANIFEST = "privlab-work.json", FORMAT = 1;
const PROGRESS = "my-progress.jsonl";
const COURSE = "privlab-course.toml";
const MOST_BYTES = 500e6;

async function download(app) {
  await saveEverything(app);
  const files = Object.fromEntries(await savedFiles(app));
  // These could not be saved, for instance because the storage is full.
  for (const { context } of openDocuments(app).filter((tab) => tab.context.model.dirty)) {
    const { value: name } = namesBeside(context.path, "unsaved").next();
    files[name] = bytesOfText(context.model.toString());
  }
  const course = await published(app, COURSE);
  if (course) files[COURSE] ??= course;
  files[MANIFEST] = bytesOfText(JSON.stringify({ format: FORMAT }));
  const href = URL.createObjectURL(
    new Blob([zipSync(files)], { type: "application/zip" }),
  );
  const day = new Date().toISOString().slice(0, 10);
  Object.assign(document.createElement("a"), {
    href,
    download: `privlab-work-${day}.zip`,
  }).click();
}

function unpack(bytes) {
  let total = 0;
  const isWork = ({ name, originalSize }) => {
    if ((total += originalSize) > MOST_BYTES) {
      throw new Error("it holds more than 500 MB");
    }
    return name.split("/").every((part) => part && !part.startsWith("."));
  };
  const files = unzipSync(bytes, { filter: isWork });
  const manifests = Object.keys(files).filter((name) => name.split("/").at(-1) === MANIFEST);
  const [manifest] = manifests.sort((a, b) => a.length - b.length);
  if (!manifest) throw new Error("it did not come from Download All My Work");
  const { format } = parsed(files[manifest]);
  if (format !== FORMAT) throw new Error("a later course made it");
  // A file that was unpacked and compressed again has a folder at its top.
  const top = manifest.slice(0, -MANIFEST.length);
  const names = Object.keys(files).filter((name) => name.startsWith(top) && name !== manifest);
  return names.map((name) => [name.slice(top.length), files[name]]);
}

const linesOf = (bytes) => textOf(bytes).split("\n").filter((line) => line.trim());
const areEqual = (a, b) => a.length === b.length && a.every((byte, i) => byte === b[i]);

const textsOf = (bytes) => parsed(bytes).cells.map(({ source }) => [source].flat().join(""));

// Merely opening a notebook saves it, so a saved one need not hold any work.
async function isUnedited(app, path, bytes) {
  const original = path.endsWith(".ipynb") && await published(app, path);
  return Boolean(original) && areEqual(textsOf(original), textsOf(bytes));
}

// Returns where the file went, or nothing if the same file was here already.
async function put(app, path, bytes, saved) {
  if (path === PROGRESS && saved.has(path)) {
    const own = linesOf(saved.get(path));
    const lines = [
      ...own,
      ...linesOf(bytes).filter((line) => !own.includes(line)),
    ];
    await write(app, path, bytesOfText(lines.join("\n")));
    return lines.length > own.length ? path : null;
  }
  const isSame = saved.has(path) && areEqual(saved.get(path), bytes);
  if (saved.has(path) && !isSame && await isUnedited(app, path, saved.get(path))) {
    saved.delete(path);
  }
  const others = namesBeside(path, "restored");
  let place = path;
  while (saved.has(place) && !areEqual(saved.get(place), bytes)) {
    place = others.next().value;
  }
  if (saved.has(place)) return null;
  await write(app, place, bytes);
  saved.set(place, bytes);
  // An open tab would still show the site's copy, and save that over the restored one.
  await openDocuments(app).find(({ context }) => context.path === place)
    ?.context.revert();
  return place;
}

async function restore(app, file) {
  const files = unpack(new Uint8Array(await file.arrayBuffer()));
  // What follows looks only at saved files, so a failed save must stop it.
  await Promise.all(
    openDocuments(app).map(({ context }) => context.ready.then(() => context.save())),
  );
  const saved = await savedFiles(app);
  let restored = 0, beside = 0;
  // This site has its own choice of lessons.
  for (const [path, bytes] of files.filter(([name]) => name !== COURSE)) {
    const place = await put(app, path, bytes, saved);
    if (place) restored++;
    if (place && place !== path) beside++;
  }
  const note = ` ${beside} of them stand beside your own, with "restored" in their names.`;
  notify(app, `Restored ${restored} file(s).${beside ? note : ""}`, "success");
}

function chooseFile(app) {
  const input = Object.assign(document.createElement("input"), {
    type: "file",
    accept: ".zip",
  });
  const fail = ({ message }) => notify(app, `That file was not restored: ${message}.`, "error");
  input.onchange = () => restore(app, input.files[0]).catch(fail);
  input.click();
}

export function activate(app) {
  const manual = `${app.serviceManager.serverSettings.baseUrl}../docs/in-the-browser.html`;
  const add = (name, label, execute) =>
    app.commands.addCommand(`privlab:${name}`, { label, execute });
  add("download-work", "Download All My Work", () => download(app));
  add("restore-work", "Restore Work from a File…", () => chooseFile(app));
  add(
    "about-work",
    "Where My Work Is Kept",
    () => void globalThis.open(manual),
  );
}
