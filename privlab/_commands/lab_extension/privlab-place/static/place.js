// Opens each notebook at the cell that was last at the top of the window. The places are kept on
// the server as a JupyterLab workspace, from which `privlab lab` also learns which one to open.
(() => {
  const ID = "privlab-place", SETTLE_MS = 500;
  const TICK_MS = 100, STEADY_TICKS = 10, MOST_TICKS = 100;
  const link = new URLSearchParams(globalThis.location.search);

  // JupyterLab scrolls by estimated heights, which change as it draws the cells. So keep the cell
  // at the top until it stays there, or the learner takes over.
  async function holdAtTop(notebook, cell) {
    const input = new AbortController();
    for (const type of ["wheel", "pointerdown", "keydown"]) {
      addEventListener(type, () => input.abort(), { capture: true, signal: input.signal });
    }
    const scroller = notebook.node.querySelector(".jp-WindowedPanel-outer");
    const topOf = (node) => node.getBoundingClientRect().top;
    for (let ticks = 0, steady = 0; ticks < MOST_TICKS && steady < STEADY_TICKS; ticks++) {
      if (input.signal.aborted || !notebook.isVisible || !cell.node.isConnected) break;
      const drift = topOf(cell.node) - topOf(notebook.node);
      if (Math.abs(drift) < 2) steady++;
      else [steady, scroller.scrollTop] = [0, scroller.scrollTop + drift];
      await new Promise((resolve) => setTimeout(resolve, TICK_MS));
    }
    input.abort();
  }

  async function activate(app) {
    const { workspaces } = app.serviceManager, seen = new WeakSet();
    const data = await workspaces.fetch(ID).then((saved) => saved.data, () => ({}));
    let timer;

    function save(panel) {
      if (panel !== app.shell.currentWidget || !panel.isVisible) return;
      const edge = panel.content.node.getBoundingClientRect().top + 20;
      const top = panel.content.widgets.find((c) => c.node.getBoundingClientRect().bottom > edge);
      data.last = panel.context.path;
      data.cells = { ...data.cells, [data.last]: top?.model.id };
      workspaces.save(ID, { data, metadata: { id: ID } }).catch(() => {}); // a read-only folder
    }
    function saveSoon(panel) {
      clearTimeout(timer);
      timer = setTimeout(save, SETTLE_MS, panel);
    }

    async function follow() {
      const panel = app.shell.currentWidget;
      if (!panel?.content?.model?.cells) return;
      if (!seen.has(panel)) {
        seen.add(panel);
        await panel.revealed;
        const notebook = panel.content, id = data.cells?.[panel.context.path];
        const index = notebook.widgets.findIndex((cell) => cell.model.id === id);
        // A link to a heading or a cell has its own place in mind.
        const isLinked = link.has("cell") && link.get("path") === panel.context.path;
        if (index > 0 && !globalThis.location.hash && !isLinked) {
          notebook.activeCellIndex = index;
          await notebook.scrollToItem(index, "start");
          await holdAtTop(notebook, notebook.widgets[index]);
        }
        panel.node.addEventListener("scroll", () => saveSoon(panel), { capture: true });
      }
      saveSoon(panel);
    }
    await app.restored;
    app.shell.currentChanged.connect(follow);
    await follow();
  }

  const plugin = { id: `${ID}:plugin`, autoStart: true, activate: (app) => void activate(app) };
  (globalThis._JUPYTERLAB ??= {})[ID] = {
    init() {},
    get: () => Promise.resolve(() => ({ __esModule: true, default: plugin })),
  };
})();
