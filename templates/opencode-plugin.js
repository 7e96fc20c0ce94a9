// Connects OpenCode to `devdocs hook`, which decides what to say. This file only carries events there and text back.
// An exception in a plugin would end the user's request, so every failure here is silence, a missing binary included.

import { execFile } from "node:child_process";

/** @typedef {{ text?: string, notice?: string | null }} Answer */

/**
 * @typedef {object} Session
 * @property {string} id
 * @property {string} ownerId The session that devdocs knows. A subagent has its parent's.
 * @property {boolean} inSubagent
 * @property {Promise<string>} opening The hint, the brief or a subagent's rules. It goes with every request until a
 *   compaction.
 * @property {number} [tokens] The usage of the last request.
 * @property {string} [command] The slash command, as typed, that the next message comes from.
 * @property {boolean} wasExtended Whether devdocs has already kept this turn going.
 * @property {boolean} wasInterrupted Whether this turn ended in an error, or was stopped by the user.
 */

const TIMEOUT_MS = 30_000;
// The project's `verify` commands run at the end of a turn.
const TURN_END_TIMEOUT_MS = 600_000;

/** @returns {{ program: string, words: string[], options: import("node:child_process").ExecFileOptionsWithStringEncoding }} */
function hookCommand() {
  // With the file's address, devdocs answers once when the plugin is installed for both the user and the project.
  const words = ["hook", "--agent", "opencode", "--from", import.meta.url];
  if (process.platform !== "win32") return { program: "devdocs", words, options: {} };
  // npm installs `devdocs.cmd`, which only a shell can start. The variable keeps the shell from looking in the project
  // first. An address holds no quotation mark.
  const env = { ...process.env, NoDefaultCurrentDirectoryInExePath: "1" };
  const line = `devdocs ${words.map((word) => `"${word}"`).join(" ")}`;
  return { program: line, words: [], options: { shell: true, env, windowsHide: true } };
}

/**
 * @param {string} folder
 * @param {{ event: string } & Record<string, unknown>} message
 * @returns {Promise<Answer>}
 */
function runHook(folder, message) {
  return new Promise((resolve) => {
    const { program, words, options } = hookCommand();
    const timeout = message.event === "turn_end" ? TURN_END_TIMEOUT_MS : TIMEOUT_MS;
    try {
      const child = execFile(program, words, { ...options, timeout }, (_error, output) => {
        try {
          resolve(JSON.parse(output) ?? {});
        } catch {
          resolve({});
        }
      });
      child.stdin?.on("error", () => {});
      child.stdin?.end(JSON.stringify({ ...message, cwd: folder }));
    } catch {
      resolve({});
    }
  });
}

/**
 * The words of a message, without those that a client or a plugin added.
 * @param {import("@opencode-ai/sdk").Part[]} parts
 * @returns {string}
 */
function textOf(parts) {
  return parts.flatMap((part) => (part.type === "text" && !part.synthetic ? [part.text] : [])).join("\n");
}

/**
 * @template {unknown[]} Arguments
 * @param {(...values: Arguments) => Promise<void>} hook
 * @returns {(...values: Arguments) => Promise<void>}
 */
function neverFailing(hook) {
  return (...values) => hook(...values).catch(() => {});
}

/** @type {import("@opencode-ai/plugin").Plugin} */
export const Devdocs = async ({ client, directory }) => {
  const loadedAt = Date.now();
  /** @type {Map<string, Promise<Session>>} */
  const sessions = new Map();
  /** The client does not wait for the handlers of events, so `dispose` does. @type {Set<Promise<void>>} */
  const unfinished = new Set();

  /**
   * Tells devdocs of an event, shows the user its notice, and returns the text for the model.
   * @param {Session} session
   * @param {{ event: string } & Record<string, unknown>} message
   * @returns {Promise<string>}
   */
  async function tell(session, message) {
    const about = { session_id: session.ownerId, in_subagent: session.inSubagent, tokens: session.tokens };
    const subagent_id = session.inSubagent ? session.id : undefined;
    const answer = await runHook(directory, { ...message, ...about, subagent_id });
    if (answer.notice) {
      client.tui.showToast({ body: { message: answer.notice, variant: "info" } }).catch(() => {});
    }
    return answer.text ?? "";
  }

  /**
   * @param {string} id
   * @returns {Promise<Session>}
   */
  async function meet(id) {
    const info = (await client.session.get({ path: { id } }).catch(() => undefined))?.data;
    const parent = info?.parentID ? await sessionOf(info.parentID) : undefined;
    /** @type {Session} */
    const session = {
      id,
      ownerId: parent?.ownerId ?? id,
      inSubagent: parent !== undefined,
      opening: Promise.resolve(""),
      wasExtended: false,
      wasInterrupted: false,
    };
    // Resuming a session has no event.
    const cause = info && info.time.created < loadedAt ? "resumed" : "new";
    session.opening = tell(session, { event: "start", cause });
    await session.opening;
    return session;
  }

  /**
   * @param {string} id
   * @returns {Promise<Session>}
   */
  function sessionOf(id) {
    const session = sessions.get(id) ?? meet(id);
    sessions.set(id, session);
    return session;
  }

  /**
   * @param {string} id
   * @param {"summary" | "reply"} kind
   * @returns {Promise<string>}
   */
  async function lastText(id, kind) {
    const messages = (await client.session.messages({ path: { id } }).catch(() => undefined))?.data ?? [];
    const found = messages.findLast(
      ({ info }) => info.role === "assistant" && (info.summary === true) === (kind === "summary"),
    );
    // What was cut off by an error or by the user is no reply.
    return found?.info.role === "assistant" && !found.info.error ? textOf(found.parts) : "";
  }

  /**
   * Saves what the summary holds, and then fetches the brief, which thus has it.
   * @param {Session} session
   * @param {string} id
   * @returns {Promise<string>}
   */
  async function openingAfterCompaction(session, id) {
    session.tokens = 0;
    await tell(session, { event: "summarised", text: await lastText(id, "summary") });
    return tell(session, { event: "start", cause: "compacted" });
  }

  /**
   * @param {Session} session
   * @param {string} id
   * @returns {Promise<void>}
   */
  async function endTurn(session, id) {
    // A turn that the user stopped must stay stopped.
    const was_extended = session.wasExtended || session.wasInterrupted;
    const reason = await tell(session, { event: "turn_end", text: await lastText(id, "reply"), was_extended });
    session.wasExtended = reason !== "";
    if (reason) {
      await client.session.promptAsync({
        path: { id },
        body: { parts: [{ type: "text", text: reason, synthetic: true }] },
      });
    }
  }

  /**
   * @param {import("@opencode-ai/sdk").Event} event
   * @returns {Promise<void>}
   */
  async function handle(event) {
    if (event.type === "session.compacted") {
      const id = event.properties.sessionID;
      const session = await sessionOf(id);
      // The next request waits for this promise, however long the brief takes.
      session.opening = openingAfterCompaction(session, id);
      await session.opening;
    } else if (event.type === "session.idle") {
      const session = await sessions.get(event.properties.sessionID);
      if (session && !session.inSubagent) await endTurn(session, event.properties.sessionID);
    } else if (event.type === "session.error") {
      const session = await sessions.get(event.properties.sessionID ?? "");
      if (session) session.wasInterrupted = true;
    } else if (event.type === "message.updated" && event.properties.info.role === "assistant") {
      const { sessionID, tokens, summary } = event.properties.info;
      const session = await sessions.get(sessionID);
      const used = tokens.input + tokens.output + tokens.cache.read + tokens.cache.write;
      if (session && used > 0 && !summary) session.tokens = used;
    }
  }

  return {
    "experimental.chat.system.transform": neverFailing(async ({ sessionID }, output) => {
      const opening = sessionID && (await (await sessionOf(sessionID)).opening);
      if (opening) output.system.push(opening);
    }),
    "command.execute.before": neverFailing(async (input) => {
      (await sessionOf(input.sessionID)).command = `/${input.command} ${input.arguments}`;
    }),
    "chat.message": neverFailing(async ({ sessionID }, { message, parts }) => {
      const session = await sessionOf(sessionID);
      // A command's message is its template, which the user did not type.
      const typed = session.command ?? textOf(parts);
      session.command = undefined;
      if (!typed) return;
      session.wasExtended = false;
      session.wasInterrupted = false;
      const text = await tell(session, { event: "prompt", text: typed });
      if (!text) return;
      // Parts are ordered by their ids.
      const id = `${parts[parts.length - 1].id}-devdocs`;
      parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    }),
    "tool.execute.after": neverFailing(async ({ sessionID, tool, args }, output) => {
      const exit_code = Number.isInteger(output.metadata?.exit) ? output.metadata.exit : undefined;
      const ending = { exit_code, text: exit_code ? output.output : undefined };
      const text = await tell(await sessionOf(sessionID), { event: "tool_used", tool, args, ...ending });
      if (text) output.output = `${output.output ?? ""}\n\n${text}`;
    }),
    "experimental.session.compacting": neverFailing(async ({ sessionID }, output) => {
      const instructions = await tell(await sessionOf(sessionID), { event: "before_compaction" });
      if (instructions) output.context.push(instructions);
    }),
    "shell.env": neverFailing(async ({ sessionID }, output) => {
      if (sessionID) output.env.DEVDOCS_OPENCODE_SESSION = (await sessionOf(sessionID)).ownerId;
    }),
    event: async ({ event }) => {
      const handling = handle(event).catch(() => {});
      unfinished.add(handling);
      await handling;
      unfinished.delete(handling);
    },
    dispose: neverFailing(async () => {
      await Promise.all(unfinished);
      // The client may call this twice, and each session ends once.
      const open = [...sessions.values()];
      sessions.clear();
      const ended = (await Promise.all(open)).filter((session) => !session.inSubagent);
      await Promise.all(ended.map((session) => tell(session, { event: "end" })));
    }),
  };
};
