const GUARDED_TOOLS = new Set(["bash", "powershell", "edit", "write"]);

export default (pi) => {
  // What hone says as a session starts goes in the system prompt, where compaction leaves it whole.
  let opening;

  function tell(event, ctx) {
    const sessions = ctx?.sessionManager;
    return ask({ event, ctx: { cwd: ctx?.cwd, sessionId: sessions?.getSessionId?.(), sessionFile: sessions?.getSessionFile?.() } });
  }

  for (const name of ["session_start", "session_compact"]) {
    pi.on(name, async (_, ctx) => { opening = (await tell({ type: name }, ctx)).context; });
  }

  pi.on("before_agent_start", async ({ type, prompt, messageType, systemPrompt }, ctx) => {
    const { context } = await tell({ type, prompt, messageType }, ctx);
    return {
      systemPrompt: opening && `${systemPrompt}\n\n${opening}`,
      message: context && { customType: "hone", content: context, display: false },
    };
  });

  pi.on("tool_call", async (event, ctx) => {
    if (!GUARDED_TOOLS.has(event.toolName)) return undefined;
    const { block, reason } = await tell(event, ctx);
    return block === true ? { block, reason } : undefined;
  });

  pi.on("tool_result", async ({ type, toolName, toolCallId, input, content, isError }, ctx) => {
    const { context } = await tell({ type, toolName, toolCallId, input, content, isError }, ctx);
    return context ? { content: [...content, { type: "text", text: context }] } : undefined;
  });

  pi.on("agent_end", async ({ type, messages }, ctx) => { await tell({ type, messages: messages?.slice(-1) }, ctx); });
  pi.on("session_shutdown", async (event, ctx) => { await tell(event, ctx); });
};
