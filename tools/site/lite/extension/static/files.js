// The learner's files. The browser's storage holds only those that she has saved, and each of
// these hides the site's file of the same name.

const storage = (app) => app.serviceManager.contents.defaultDrive.storage;
const encoder = new TextEncoder(), decoder = new TextDecoder();

export async function isSaved(app, path) {
  return (await (await storage(app)).keys()).includes(path);
}

export const savedModel = async (app, path) => (await storage(app)).getItem(path);

// The site's own file, whatever she has saved in its place, or null if the site has none.
export async function published(app, path) {
  const address = `${app.serviceManager.serverSettings.baseUrl}files/${encodeURI(path)}`;
  const response = await fetch(address, { cache: "no-cache" });
  return response.ok ? new Uint8Array(await response.arrayBuffer()) : null;
}

// Each saved file's bytes, by its path.
export async function savedFiles(app) {
  const files = new Map();
  await (await storage(app)).iterate(({ type, format, content }, path) => {
    if (type !== "directory") files.set(path, bytesOf(format, content));
  });
  return files;
}

function bytesOf(format, content) {
  if (format === "base64") {
    return Uint8Array.from(atob(content), (each) => each.charCodeAt(0));
  }
  return encoder.encode(format === "json" ? JSON.stringify(content) : content);
}

export async function write(app, path, bytes) {
  const { contents } = app.serviceManager;
  const folders = path.split("/").slice(0, -1);
  for (let depth = 1; depth <= folders.length; depth++) {
    const folder = folders.slice(0, depth).join("/");
    await contents.get(folder).catch(() => contents.save(folder, { type: "directory" }));
  }
  const content = btoa(
    Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""),
  );
  await contents.save(path, { type: "file", format: "base64", content });
}

export const parsed = (bytes) => JSON.parse(decoder.decode(bytes));
export const textOf = (bytes) => decoder.decode(bytes);
export const bytesOfText = (text) => encoder.encode(text);

// For the word "new": lesson-new.ipynb, lesson-new-2.ipynb, and so on.
export function* namesBeside(path, word) {
  const [, stem, suffix = ""] = path.match(/^(.+?)(\.[^./]+)?$/);
  yield `${stem}-${word}${suffix}`;
  for (let number = 2;; number++) yield `${stem}-${word}-${number}${suffix}`;
}
