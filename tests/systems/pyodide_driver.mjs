// Runs the cells in cells.json in Pyodide, from an empty folder, and writes results.json.
// Usage: node pyodide_driver.mjs INSTALLED SITE_PACKAGES
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [installed, sitePackages] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${installed}/node_modules/pyodide/pyodide.mjs`));
const pyodide = await loadPyodide();
const wheel = readdirSync(installed).find((name) => name.endsWith(".whl"));
await pyodide.loadPackage(`${installed}/${wheel}`);
pyodide.mountNodeFS("/host", sitePackages);

const names = pyodide.toPy({ __name__: "kernel" });
pyodide.runPython(readFileSync(new URL("pyodide_kernel.py", import.meta.url), "utf8"), { globals: names });
writeFileSync("results.json", names.get("run_cells")(readFileSync("cells.json", "utf8")));
