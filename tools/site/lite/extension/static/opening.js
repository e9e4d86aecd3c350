// Says what is happening while Python starts, and runs the notebook that a link asks for.

import { offerNewEdition } from "./editions.js";
import { isSaved } from "./files.js";
import { addLine } from "./messages.js";

const STARTING = "Python is starting in your browser. A first visit downloads up to 65 MB. " +
  "You can read meanwhile.";
const KEPT = "Your work is kept only in this browser. To keep a copy, choose " +
  "My work ▸ Download All My Work.";
const NOT_RUN = "The pictures are stills until the notebook has run.";
const STOPPED = "The run stopped at a cell that did not finish.";
const FAILED = "Python could not start. Check the connection, and reload the page.";
const PATIENCE_MS = 180_000;

// Unlike Run All Cells, this leaves the page in place, and lets sliders answer between the cells.
async function runAll(panel, say, NotebookActions) {
  const cells = panel.content.widgets.filter(({ model }) => model.type === "code");
  for (const [done, cell] of cells.entries()) {
    if (cell.isDisposed) continue;
    say(
      `Running cell ${
        done + 1
      } of ${cells.length}. Each picture comes alive when its cell has run.`,
    );
    if (
      !await NotebookActions.runCells(
        panel.content,
        [cell],
        panel.sessionContext,
      )
    ) {
      return say(STOPPED, {
        Show: () => panel.content.scrollToCell(cell),
        OK: () => say(),
      });
    }
  }
  say(KEPT, { OK: () => say() });
}

async function start(panel, say, run, runsAtOnce) {
  const reason = panel.model.getMetadata("privlab")?.not_in_browser;
  if (reason) {
    return say(
      `${reason} You can read it here, and run it in the installed course.`,
    );
  }
  say(STARTING);
  const timer = setTimeout(say, PATIENCE_MS, FAILED);
  await panel.sessionContext.ready;
  await panel.sessionContext.session?.kernel.info;
  clearTimeout(timer);
  if (runsAtOnce) return run();
  say(NOT_RUN, { "Run it": run, "Not now": () => say() });
}

async function scrollToCell(panel, id) {
  const index = panel.content.widgets.findIndex(({ model }) => model.id === id);
  if (index < 0) return;
  await panel.revealed;
  panel.content.activeCellIndex = index;
  await panel.content.scrollToItem(index, "start");
}

// The notebook then finds its kernel started, while JupyterLab would first draw all its cells.
async function startKernelEarly({ serviceManager }, path) {
  await Promise.all([serviceManager.ready, globalThis.navigator.serviceWorker?.ready]);
  const session = { path, name: path, type: "notebook", kernel: { name: "python" } };
  await serviceManager.sessions.startNew(session);
}

export function activate(app, { link, NotebookActions, Widget }) {
  let linked = link.get("path");
  // On a later visit JupyterLite may replace its service worker, without which a kernel has no files.
  const isFirstVisit = !globalThis.navigator.serviceWorker?.controller;
  if (isFirstVisit && linked?.endsWith(".ipynb")) startKernelEarly(app, linked);
  async function onOpen(panel) {
    const { path } = panel.context;
    const isLinked = path === linked;
    if (isLinked) linked = null;
    // A link runs only the site's own code, and never what the learner has written.
    const runsAtOnce = isLinked && link.has("run") &&
      !(await isSaved(app, path));
    await panel.context.ready;
    if (isLinked) scrollToCell(panel, link.get("cell"));
    offerNewEdition(app, panel, addLine(panel, new Widget()));
    const say = addLine(panel, new Widget());
    await start(
      panel,
      say,
      () => runAll(panel, say, NotebookActions),
      runsAtOnce,
    );
  }
  app.docRegistry.addWidgetExtension("Notebook", {
    createNew(panel) {
      onOpen(panel);
    },
  });
}
