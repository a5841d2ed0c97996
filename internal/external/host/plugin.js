import { spawn } from "node:child_process";

const TIMEOUT_MS = 5000;

// An image in a tool's result can be megabytes.
const withoutImages = (_, value) => (value?.type === "image" || value?.type === "file" ? { type: value.type } : value);

function run(input) {
  return new Promise((resolve, reject) => {
    const child = spawn(binary, ["hook", host], { stdio: ["pipe", "pipe", "ignore"], windowsHide: true });
    const timer = setTimeout(() => {
      child.kill("SIGKILL");
      reject(new Error("no answer"));
    }, TIMEOUT_MS);
    let output = "";
    child.on("error", (error) => { clearTimeout(timer); reject(error); });
    child.on("close", () => { clearTimeout(timer); resolve(output); });
    child.stdout.setEncoding("utf8").on("data", (text) => { output += text; });
    child.stdin.on("error", () => {}).end(input);
  });
}

// ask never throws, since the host blocks a call whose handler does. `hone doctor` reports a hone that has moved.
async function ask(payload) {
  try {
    return JSON.parse(await run(JSON.stringify(payload, withoutImages))) ?? {};
  } catch {
    return {};
  }
}
