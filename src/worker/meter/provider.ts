import type { IncomingHttpHeaders } from 'node:http';
import { Agent, EnvHttpProxyAgent, type Dispatcher } from 'undici';
import { Failure } from '../../core/failure.js';
import type { Call } from './call.js';
import { Encoder } from './encoder.js';
import type { Json } from './json.js';
import { Redaction } from './redaction.js';
import { providerPath } from './routes.js';

export interface Answer {
  status: number;
  type: string;
  retryAfterMs: number;
  /** The reply as it arrives, without the real key. */
  body: AsyncIterable<string>;
}

/** The request never left, so it cost nothing. */
export class NotSent extends Failure {}

/** Headers that say who the client is. Any other could choose a project to bill or a route at a gateway. */
const FORWARDED =
  /^(accept|user-agent|originator|x-app|x-goog-api-client|x-client-request-id|openai-beta|anthropic-(version|beta|dangerous-direct-browser-access)|(session|thread)[-_]id|x-(stainless|claude-code|codex|openai)-.*)$/;
/** A model may think for a long time before its first byte. */
const PATIENCE = { headersTimeout: 900_000, bodyTimeout: 900_000 };

/** The only holder of the real key. It follows no redirect. */
export class Provider {
  readonly url: URL;
  private readonly key: string;
  private readonly redaction: Redaction;
  private readonly dispatcher: Dispatcher;
  private readonly encoder = new Encoder();

  constructor(url: string, key: string) {
    if (!/^https?:\/\//.test(url) || !URL.canParse(url)) {
      throw new Failure('input', 'The provider URL is not an http or https address.', 'Correct it in `.plate`.');
    }
    this.url = new URL(url);
    this.key = key.trim();
    if (/[^!-~]/.test(this.key)) {
      throw new Failure('input', 'The model key has a space, line break or other stray character.', 'Set it again.');
    }
    this.redaction = new Redaction(this.key);
    const proxied = this.url.protocol === 'https:' && (process.env.https_proxy || process.env.HTTPS_PROXY);
    this.dispatcher = proxied ? new EnvHttpProxyAgent(PATIENCE) : new Agent(PATIENCE);
  }

  async send(call: Call, body: Json | null): Promise<Answer> {
    const bytes = body && this.encoder.bytesOf(body);
    let sent = false as boolean;
    // The client reads a body only once it has a connection, which tells us whether anything left.
    function* upload(): Generator<Buffer> {
      sent = true;
      if (bytes) yield bytes;
    }
    try {
      const reply = await this.dispatcher.request({
        origin: this.url.origin,
        path: providerPath(this.url, call.route),
        method: bytes ? 'POST' : 'GET',
        headers: { ...this.headers(call), ...(bytes && { 'content-length': String(bytes.length) }) },
        // undici documents iterable bodies, but its types leave them out.
        body: bytes && (upload() as unknown as Buffer),
        signal: call.signal,
      });
      return {
        status: reply.statusCode,
        type: this.redaction.text(String(reply.headers['content-type'] ?? 'application/json')),
        retryAfterMs: Number(reply.headers['retry-after']) * 1000 || 0,
        body: this.redaction.stream(reply.body),
      };
    } catch (error) {
      const { message, code } = error as NodeJS.ErrnoException;
      const cause = this.redaction.text(message || String(code));
      throw new (sent ? Failure : NotSent)('unavailable', `${this.url.host} did not answer: ${cause}.`);
    }
  }

  close(): Promise<void> {
    return this.dispatcher.destroy();
  }

  /** The real key goes where the client put the dummy. */
  private headers({ headers, keyHeader }: Call): IncomingHttpHeaders {
    return {
      ...Object.fromEntries(Object.entries(headers).filter(([name]) => FORWARDED.test(name))),
      ...(this.key && { [keyHeader]: keyHeader === 'authorization' ? `Bearer ${this.key}` : this.key }),
      'content-type': 'application/json',
      'accept-encoding': 'identity',
    };
  }
}
