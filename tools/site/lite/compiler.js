// Runs compiler.py in Pyodide: deno run compiler.js JOB_FOLDER
import { pathToFileURL } from "node:url";

const [job] = Deno.args;
const { loadPyodide } = await import(
  pathToFileURL(`${job}/runtime/pyodide.mjs`)
);
const pyodide = await loadPyodide({ indexURL: `${job}/runtime/` });
pyodide.mountNodeFS("/job", job);
pyodide.runPython(
  await Deno.readTextFile(new URL("compiler.py", import.meta.url)),
);
