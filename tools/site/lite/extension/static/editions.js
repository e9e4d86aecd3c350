// Offers a newer edition of a notebook beside the learner's copy, which is never replaced.

import { namesBeside, parsed, published, savedFiles, write } from "./files.js";

const editionOf = (bytes) => parsed(bytes).metadata?.privlab?.edition;
const originalName = (path) => path.replace(/(-(new|restored|other-tab)(-\d+)?)+(?=\.ipynb$)/, "");

async function openBeside(app, original, latest) {
  const saved = await savedFiles(app);
  for (const path of namesBeside(original, "new")) {
    if (!saved.has(path)) await write(app, path, latest);
    else if (editionOf(saved.get(path)) !== editionOf(latest)) continue;
    return app.commands.execute("docmanager:open", { path });
  }
}

export async function offerNewEdition(app, panel, say) {
  const own = panel.model.getMetadata("privlab")?.edition;
  const original = originalName(panel.context.path);
  const latest = own && await published(app, original);
  if (!latest || editionOf(latest) === own) return;
  say("The website has another edition of this notebook, which may hold corrections.", {
    "Open it beside yours": () => openBeside(app, original, latest),
    "Not now": () => say(),
  });
}
