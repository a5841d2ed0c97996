const GUARDED_TOOLS = new Set(["bash", "edit", "multiedit", "write", "apply_patch"]);

export const Hone = async ({ directory, client }) => {
  const sessions = new Map();

  function sessionOf(id) {
    if (!sessions.has(id)) sessions.set(id, {});
    return sessions.get(id);
  }

  async function findParent(id) {
    try {
      return (await client.session.get({ path: { id } })).data.parentID;
    } catch {
      return undefined;
    }
  }

  const parentOf = (id) => (sessionOf(id).parentID ??= findParent(id));

  async function tell(hook, sessionID, fields) {
    return ask({ hook, directory, sessionID, parentID: await parentOf(sessionID), ...fields });
  }

  // A session that is resumed has no event of its own, so each begins when it is first seen.
  const openingOf = (id) => (sessionOf(id).opening ??= tell("session.start", id));

  return {
    event: async ({ event }) => {
      const { sessionID, part } = event.properties ?? {};
      if (event.type === "session.idle") await tell(event.type, sessionID, { said: sessionOf(sessionID).said });
      if (event.type === "session.compacted") sessionOf(sessionID).opening = tell(event.type, sessionID);
      if (event.type === "session.deleted") sessions.delete(sessionID);
      if (event.type !== "message.part.updated") return;
      if (part?.type === "text" && part.time?.end) sessionOf(part.sessionID).said = part.text;
      // A tool that throws has no tool.execute.after.
      if (part?.state?.status === "error") await tell(event.type, part.sessionID, { part });
    },

    // What hone says as a session starts goes in the system prompt, where compaction leaves it whole.
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      const { context } = sessionID ? await openingOf(sessionID) : {};
      // Some providers take only one system message.
      if (context) system.push([system.pop(), context].filter(Boolean).join("\n\n"));
    },

    "chat.message": async ({ sessionID }, { message, parts }) => {
      await openingOf(sessionID);
      const { context } = await tell("chat.message", sessionID, { parts });
      const last = parts.at(-1)?.id;
      if (context && last) parts.push({ id: `${last}h`, sessionID, messageID: message.id, type: "text", synthetic: true, text: context });
    },

    // What the agent logs with the hone command takes its session from this.
    "shell.env": async ({ sessionID }, { env }) => {
      if (sessionID) env.OPENCODE_SESSION_ID = (await parentOf(sessionID)) ?? sessionID;
    },

    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      if (!GUARDED_TOOLS.has(tool)) return;
      const { block, reason } = await tell("tool.execute.before", sessionID, { part: { tool, callID, state: { input: args } } });
      if (block === true) throw new Error(reason);
    },

    "tool.execute.after": async ({ tool, sessionID, callID, args }, result) => {
      const state = { status: "completed", input: args, output: result?.output, metadata: { exit: result?.metadata?.exit } };
      const { context } = await tell("tool.execute.after", sessionID, { part: { tool, callID, state } });
      if (context && typeof result?.output === "string") result.output += `\n${context}`;
    },
  };
};
