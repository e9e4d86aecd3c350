// Saves pictures in place of widgets, which die with their kernel, and saves before a tab closes.

const { document, navigator } = globalThis;
const WIDGET_VIEW = "application/vnd.jupyter.widget-view+json";

function withStills(notebook) {
  const copy = structuredClone(notebook);
  for (const cell of copy.cells.filter(({ outputs }) => outputs)) {
    // What has no stand-in, such as a progress bar, could only reopen as "Loading widget...".
    cell.outputs = cell.outputs.filter(({ data, metadata }) =>
      !data?.[WIDGET_VIEW] || data["image/png"] || metadata?.privlab
    );
    for (const { data } of cell.outputs) delete data?.[WIDGET_VIEW];
  }
  return copy;
}

export const openDocuments = (app) => [...app.shell.widgets("main")].filter((tab) => tab.context);

export function saveEverything(app) {
  const edited = openDocuments(app).filter(({ context }) => context.model.dirty);
  return Promise.allSettled(edited.map(({ context }) => context.save()));
}

export function activate(app) {
  const { contents } = app.serviceManager;
  const save = contents.save.bind(contents);
  // JupyterLite has no hook like a server's pre_save_hook.
  contents.save = (path, model = {}, ...rest) => {
    const isNotebook = model.type === "notebook" && model.content?.cells;
    return save(
      path,
      isNotebook ? { ...model, content: withStills(model.content) } : model,
      ...rest,
    );
  };
  document.addEventListener(
    "visibilitychange",
    () => document.hidden && saveEverything(app),
  );
  // Otherwise a browser may erase the storage when the disk is nearly full.
  navigator.storage?.persist();
}
