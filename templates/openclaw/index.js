// hone's plugin for OpenClaw. `hone install openclaw` writes this folder, and replaces any edit.
// It decides nothing: each event goes to `hone hook openclaw`, and the answer comes back.
import { spawn } from "node:child_process";
import { binary, workspaces } from "./settings.js";

const TIMEOUT_MS = 5000;
const MESSAGES_KEPT = 4;
const CALLS_REMEMBERED = 256;
const GUARDED_TOOLS = new Set(["exec", "edit", "write", "apply_patch"]);

// The config holds credentials. The rest is of no use to hone, or is not data.
const UNSENT = new Set(["config", "abortSignal", "trace", "hookInvocation", "toolAuthority"]);

function payload(hook, event, ctx) {
  const recent = Array.isArray(event?.messages) ? { messages: event.messages.slice(-MESSAGES_KEPT) } : {};
  const sent = Object.fromEntries(Object.entries(ctx ?? {}).filter(([key]) => !UNSENT.has(key)));
  // An image in a tool's result can be megabytes.
  const withoutImages = (_, value) => (value?.type === "image" ? { type: "image" } : value);
  return JSON.stringify({ hook, event: { ...event, ...recent }, ctx: sent }, withoutImages);
}

function run(workspace, input) {
  return new Promise((resolve, reject) => {
    const child = spawn(binary, ["hook", "openclaw", "-C", workspace], { stdio: ["pipe", "pipe", "ignore"], windowsHide: true });
    // A busy Gateway may run the timer before it has read an answer that came in time.
    const timer = setTimeout(() => setImmediate(() => {
      child.kill("SIGKILL");
      setTimeout(() => reject(new Error(`no answer in ${TIMEOUT_MS} ms`)), 100).unref();
    }), TIMEOUT_MS);
    let output = "";
    child.on("error", (error) => { clearTimeout(timer); reject(error); });
    child.stdout.setEncoding("utf8").on("data", (text) => { output += text; });
    child.on("close", (_, signal) => {
      clearTimeout(timer);
      if (signal) reject(new Error(`stopped by ${signal}`));
      else resolve(output);
    });
    child.stdin.on("error", () => {}).end(input);
  });
}

// An agent hears only from its own workspace, and one that has none is left alone.
function workspaceOf(ctx) {
  const agent = ctx?.agentId ?? ctx?.sessionKey?.split(":")[1];
  return Object.hasOwn(workspaces, agent) ? workspaces[agent] : undefined;
}

export default {
  id: "hone",
  name: "hone",
  register(api) {
    let warned = false;

    // ask never throws: OpenClaw blocks a tool call whose hook fails.
    async function ask(hook, event, ctx, workspace) {
      try {
        workspace ??= workspaceOf(ctx);
        if (!workspace) return {};
        const output = await run(workspace, payload(hook, event, ctx));
        return (output.trim() && JSON.parse(output)) || {};
      } catch (error) {
        if (!warned) api.logger?.warn?.(`hone: ${hook} was not recorded (${error?.message}); if hone has moved, run "hone install openclaw"`);
        warned = true;
        return {};
      }
    }

    api.on("gateway_start", async (event, ctx) => {
      for (const workspace of new Set(Object.values(workspaces))) await ask("gateway_start", event, ctx, workspace);
    });

    for (const hook of ["session_start", "agent_end", "before_reset", "session_end"]) {
      api.on(hook, async (event, ctx) => { await ask(hook, event, ctx); });
    }

    api.on("before_prompt_build", async (event, ctx) => {
      const { context } = await ask("before_prompt_build", event, ctx);
      return context ? { prependContext: context } : undefined;
    });

    api.on("before_tool_call", async (event, ctx) => {
      if (!GUARDED_TOOLS.has(event?.toolName)) return undefined;
      const { block, reason } = await ask("before_tool_call", event, ctx);
      return block === true ? { block, blockReason: reason } : undefined;
    });

    // Only the middleware can add advice to a result, and only after_tool_call fires on every runtime.
    const reported = new Set();
    const callOf = (event, ctx) => `${ctx?.runId} ${event?.toolCallId}`;

    api.registerAgentToolResultMiddleware?.(async (event, ctx) => {
      if (event?.toolCallId && workspaceOf(ctx)) reported.add(callOf(event, ctx));
      if (reported.size > CALLS_REMEMBERED) reported.delete(reported.values().next().value);
      const { context } = await ask("tool_result_middleware", event, ctx);
      if (!context || !Array.isArray(event.result?.content)) return undefined;
      return { result: { ...event.result, content: [...event.result.content, { type: "text", text: context }] } };
    }, { runtimes: ["openclaw"] });

    api.on("after_tool_call", async (event, ctx) => {
      if (!reported.delete(callOf(event, ctx))) await ask("after_tool_call", event, ctx);
    });
  },
};
