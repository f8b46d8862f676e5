import type { World } from '../../app/connect.js';
import { Failure } from '../../core/failure.js';
import { hostOf, isSameRepository, parseRepository } from '../../core/remote.js';
import { quote } from '../../core/text.js';
import type { Arguments, Tool } from './tool.js';

/** The server's login must not reach another repository, whose `.plate` would bring another knob and another budget. */
function checkRepository({ github: { address } }: World, repo: Arguments['repo']): void {
  const named = repo ? parseRepository('`repo`', repo) : undefined;
  const host = hostOf(address.serverUrl);
  if (!named || (isSameRepository(named, address) && (named.host ?? host) === host)) return;
  throw new Failure(
    'input',
    `This server works on ${quote(`${address.owner}/${address.repo}`)} at ${host} only.`,
    'Leave `repo` out, or have the user start another with `plate mcp --repo`.',
  );
}

/**
 * The calls of one server. The ledger's lease tells processes apart, not calls, so those that write take turns.
 * Those that only read go at once.
 */
export class Calls {
  private world?: Promise<World>;
  private queue: Promise<unknown> = Promise.resolve();
  private writing = 0;

  constructor(private readonly repo: string | undefined) {}

  async run(tool: Tool, args: Arguments, signal: AbortSignal, say: World['say']): Promise<object> {
    const dryRun = tool.effect === 'reads' || args.dry_run === true;
    const start = async (): Promise<object> => {
      const world = { ...(await this.connect()), dryRun, say };
      checkRepository(world, args.repo);
      if (signal.aborted) throw new Failure('interrupted', 'The call was cancelled before it began.');
      return tool.run({ world, signal, doing: say }, args as never);
    };
    try {
      return await (dryRun ? start() : this.inTurn(start, say));
    } catch (error) {
      // The user may log in or renew the token while the server runs.
      if (!(error instanceof Failure) || error.kind === 'unavailable') this.world = undefined;
      throw error;
    }
  }

  private connect(): Promise<World> {
    this.world ??= import('../../app/connect.js')
      .then(({ connectClone }) =>
        connectClone(process.cwd(), process.env, { repo: this.repo, dryRun: true, say: () => undefined }),
      )
      .catch((error: unknown) => {
        this.world = undefined;
        throw error;
      });
    return this.world;
  }

  private inTurn(start: () => Promise<object>, say: World['say']): Promise<object> {
    if (this.writing++ > 0) say('Waiting for an earlier call to finish.');
    const turn = this.queue.then(start).finally(() => this.writing--);
    this.queue = turn.catch(() => undefined);
    return turn;
  }
}
