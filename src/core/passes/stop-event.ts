import { isRecord } from '../schema.js';

/** The end of an agent's turn, as Codex or Claude Code reports it to a Stop hook. */
export interface StopEvent {
  /** The same for every pass of one turn. */
  turn: string;
  /** Whether it is known to be a turn's first stop. Claude Code names no turn, and tells this instead. */
  first: boolean;
  message?: string;
  transcript?: string;
  cwd?: string;
}

function objectIn(json: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(json)) as Record<string, unknown>;
  } catch {
    return {};
  }
}

/** Undefined for anything but the main agent's stop. */
export function readStopEvent(json: string): StopEvent | undefined {
  const event = objectIn(json);
  const text = (key: string): string | undefined => (typeof event[key] === 'string' && event[key]) || undefined;
  const [session, turn] = [text('session_id'), text('turn_id')];
  if (!(session ?? turn) || text('agent_id') || (text('hook_event_name') ?? 'Stop') !== 'Stop') return undefined;
  return {
    turn: JSON.stringify([session, turn]),
    first: !turn && event.stop_hook_active === false,
    message: text('last_assistant_message'),
    transcript: text('transcript_path'),
    cwd: text('cwd'),
  };
}

/** The assistant's last message in a Claude Code transcript, for versions that do not send it. */
export function lastMessageIn(transcript: string): string {
  const line = transcript.split('\n').findLast((one) => objectIn(one).type === 'assistant');
  const { content } = Object(objectIn(line ?? '').message) as { content?: unknown };
  const texts = [content].flat().map((part) => (isRecord(part) ? part.text : part));
  return texts.filter((text) => typeof text === 'string').join('\n');
}
