// Guards a saved file against two ways in which JupyterLite would replace it without a copy.

import { isSaved, namesBeside, savedModel } from "./files.js";
import { notify } from "./messages.js";

// Autosave asks about such a conflict in the middle of typing, when a key may answer "Overwrite".
function keepOtherTabsWork(app, contents) {
  const get = contents.get.bind(contents), save = contents.save.bind(contents);
  const lastSeen = new Map();
  contents.get = async (path, options, ...rest) => {
    const model = await get(path, options, ...rest);
    if (options?.content) lastSeen.set(path, model.last_modified);
    return model;
  };
  contents.save = async (path, ...rest) => {
    const stored = path.endsWith(".ipynb") && lastSeen.has(path) && await savedModel(app, path);
    if (stored && stored.last_modified !== lastSeen.get(path)) {
      const names = namesBeside(path, "other-tab");
      let name = names.next().value;
      while (await isSaved(app, name)) name = names.next().value;
      await save(name, { type: stored.type, format: stored.format, content: stored.content });
      notify(app, `Another tab had changed this notebook. That version is kept as ${name}.`);
    }
    const saved = await save(path, ...rest);
    lastSeen.set(path, saved.last_modified);
    return saved;
  };
}

// JupyterLab asks before it overwrites only if it gets this answer, which a server would give.
function refuseTakenNames(app, contents) {
  const rename = contents.rename.bind(contents);
  contents.rename = async (path, newPath) => {
    if (path !== newPath && await isSaved(app, newPath)) {
      throw Object.assign(new Error(`${newPath} exists (409)`), { response: { status: 409 } });
    }
    return rename(path, newPath);
  };
}

export function activate(app) {
  keepOtherTabsWork(app, app.serviceManager.contents);
  refuseTakenNames(app, app.serviceManager.contents);
}
