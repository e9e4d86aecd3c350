// JupyterLab loads this as a classic script, and asks it for the plugin.
(() => {
  const ID = "privlab-browser";
  const here = globalThis.document.currentScript.src;
  // JupyterLite removes the link's query as it starts.
  const link = new URLSearchParams(globalThis.location.search);

  let sharedModules;
  const shared = async (name) => (await Object.values(sharedModules[name])[0].get())();

  async function plugin() {
    const names = ["overwriting", "saving", "backup", "opening"];
    const parts = await Promise.all(
      names.map((name) => import(new URL(`${name}.js`, here))),
    );
    const { NotebookActions } = await shared("@jupyterlab/notebook");
    const { Widget } = await shared("@lumino/widgets");
    const activate = (app) => {
      for (const part of parts) {
        part.activate(app, { link, NotebookActions, Widget });
      }
    };
    return () => ({
      __esModule: true,
      default: { id: `${ID}:plugin`, autoStart: true, activate },
    });
  }
  (globalThis._JUPYTERLAB ??= {})[ID] = {
    init: (scope) => (sharedModules = scope),
    get: plugin,
  };
})();
