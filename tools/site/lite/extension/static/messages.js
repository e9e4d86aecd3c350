// Messages in JupyterLab's own notifications, and in a line above a notebook.

const { document } = globalThis;

export function notify(app, message, type = "info") {
  return app.commands.execute("apputils:notify", {
    message,
    type,
    options: { autoClose: false },
  });
}

// Returns a function that sets the line's words and buttons. Without words, the line is hidden.
export function addLine(panel, line) {
  Object.assign(line.node, { className: "privlab-line", role: "status" });
  Object.assign(line.node.style, {
    padding: "6px 12px",
    font: "var(--jp-ui-font-size2) var(--jp-ui-font-family)",
    color: "var(--jp-ui-font-color0)",
    background: "var(--jp-layout-color2)",
    boxSizing: "border-box",
  });
  line.hide();
  panel.contentHeader.addWidget(line);
  const fit = () => {
    line.node.style.minHeight = `${words.offsetHeight + 12}px`;
    panel.contentHeader.fit();
  };
  const words = line.node.appendChild(document.createElement("div"));
  new globalThis.ResizeObserver(fit).observe(words);
  return (text, buttons = {}) => {
    words.replaceChildren(text ?? "");
    for (const [textContent, onclick] of Object.entries(buttons)) {
      words.append(
        " ",
        Object.assign(document.createElement("button"), {
          textContent,
          onclick,
        }),
      );
    }
    line.setHidden(!text);
    panel.contentHeader.fit();
  };
}
