// Offers a newer edition of a notebook beside the learner's copy, which is never replaced.

import {
  bytesOfText,
  namesBeside,
  savedFiles,
  textOf,
  write,
} from "./files.js";

const editionOf = (notebook) => notebook.metadata?.privlab?.edition;
const originalName = (path) =>
  path.replace(/(-(new|restored)(-\d+)?)+(?=\.ipynb$)/, "");

async function openBeside(app, original, published) {
  const saved = await savedFiles(app);
  for (const path of namesBeside(original, "new")) {
    if (!saved.has(path)) {
      await write(app, path, bytesOfText(JSON.stringify(published)));
    } else if (
      editionOf(JSON.parse(textOf(saved.get(path)))) !== editionOf(published)
    ) continue;
    return app.commands.execute("docmanager:open", { path });
  }
}

export async function offerNewEdition(app, panel, say) {
  const own = panel.model.getMetadata("privlab")?.edition;
  const original = originalName(panel.context.path);
  if (!own) return;
  const address = `${app.serviceManager.serverSettings.baseUrl}files/${
    encodeURI(original)
  }`;
  const response = await fetch(address, { cache: "no-cache" });
  const published = response.ok && await response.json();
  if (!published || editionOf(published) === own) return;
  say(
    "The website has another edition of this notebook, which may hold corrections.",
    {
      "Open it beside yours": () => openBeside(app, original, published),
      "Not now": () => say(),
    },
  );
}
