import { randomUUID } from 'node:crypto';
import type { Reply, Request } from '../http/messages.js';
import { HOUR } from '../model/clock.js';
import type { World } from '../model/world.js';

export interface Blob {
  content?: Buffer;
  contentType?: string;
}

interface Grant {
  blob: Blob;
  method: 'GET' | 'PUT';
  expiresAt: number;
  blocks: Map<string, Buffer>;
}

/** As much of Azure's blob storage as the toolkit uses: signed URLs that each read or write one blob. */
export class Storage {
  private readonly grants = new Map<string, Grant>();

  constructor(private readonly world: World) {}

  signedUrl(method: Grant['method'], blob: Blob, lifetime = HOUR): string {
    const signature = randomUUID();
    this.grants.set(signature, { blob, method, expiresAt: this.world.clock.now() + lifetime, blocks: new Map() });
    // On a numeric host, Azure's client wants an account and a container in the path.
    return `${this.world.url}/_storage/results/blob?sig=${signature}`;
  }

  serve({ method, url, headers, body }: Request): Reply {
    const grant = this.grants.get(url.searchParams.get('sig') ?? '');
    if (grant?.method !== method.replace('HEAD', 'GET') || grant.expiresAt <= this.world.clock.now())
      return { status: 403 };
    const { blob, blocks } = grant;
    if (method !== 'PUT') {
      return {
        status: 200,
        headers: { 'content-type': blob.contentType ?? 'application/octet-stream' },
        body: blob.content,
      };
    }
    const step = url.searchParams.get('comp');
    if (step === 'block') {
      blocks.set(url.searchParams.get('blockid') ?? '', body);
    } else {
      const ids = step === 'blocklist' ? [...body.toString().matchAll(/<(?:Latest|Uncommitted)>([^<]*)/g)] : undefined;
      const parts = ids?.map(([, id = '']) => blocks.get(id)) ?? [body];
      if (parts.includes(undefined)) return { status: 400 };
      blob.content = Buffer.concat(parts as Buffer[]);
      blob.contentType = headers['x-ms-blob-content-type']?.toString();
    }
    return { status: 201 };
  }
}
