import type { Upload } from '../actions/artifacts.js';
import type { Runtime } from '../actions/environment.js';
import { Storage } from '../actions/storage.js';
import { Accounts, nodeId } from './accounts.js';
import { Clock } from './clock.js';
import type { GitHubEvent } from './events.js';
import { Limiter } from './limiter.js';
import { notFound } from './refusal.js';
import type { Repository } from './repository.js';
import type { Settings } from './settings.js';

export interface Node {
  kind: string;
  id: number;
  nodeId: string;
}

/** All that one server knows. Every change to it is synchronous, so each request is atomic. */
export class World {
  readonly clock = new Clock();
  readonly accounts = new Accounts(this.clock);
  readonly repositories = new Map<string, Repository>();
  /** By GraphQL id. */
  readonly nodes = new Map<string, Node>();
  readonly limiter: Limiter;
  readonly storage = new Storage(this);
  /** By ACTIONS_RUNTIME_TOKEN. */
  readonly runtimes = new Map<string, Runtime>();
  readonly uploads = new Map<string, Upload>();
  readonly problems: string[] = [];
  /** Known once the server listens. */
  url = '';
  /** Past 32 bits like GitHub's own, and never mistakable for an issue's number. */
  private lastId = 5_000_000_000;
  private readonly listeners: ((event: GitHubEvent) => void)[] = [];

  constructor(
    readonly directory: string,
    readonly settings: Settings,
  ) {
    this.limiter = new Limiter(this.clock, settings);
  }

  nextId(): number {
    return ++this.lastId;
  }

  /** Gives something its database id and its GraphQL id. */
  register<T extends Node>(prefix: string, fields: Omit<T, 'id' | 'nodeId'>): T {
    const id = this.nextId();
    const node = Object.assign(fields, { id, nodeId: nodeId(prefix, id) }) as T;
    this.nodes.set(node.nodeId, node);
    return node;
  }

  repository(fullName: string): Repository {
    return this.repositories.get(fullName.toLowerCase()) ?? notFound();
  }

  onEvent(listener: (event: GitHubEvent) => void): void {
    this.listeners.push(listener);
  }

  raise(event: GitHubEvent): void {
    for (const listener of this.listeners) listener(event);
  }
}
