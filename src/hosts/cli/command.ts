import type { Command } from 'commander';
import type { Session } from './session.js';

type Handler = (session: Session, options: never, argument: string) => Promise<void>;

export const DRY_RUN = ['--dry-run', 'say what would happen, and write nothing'] as const;
export const REPO = [
  '-R, --repo <owner/name>',
  "the repository (default: GITHUB_REPOSITORY, or the clone's origin)",
] as const;

export function examples(lines: readonly string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`;
}

/** A command that needs no GitHub. Its code loads only once its arguments are known to be good. */
export function localCommand(
  parent: Command,
  usage: string,
  description: string,
  lines: readonly string[],
  load: () => Promise<Handler>,
): Command {
  return parent
    .command(usage)
    .description(description)
    .addHelpText('after', examples(lines))
    .action(async function (this: Command): Promise<void> {
      const [handler, { Session }] = await Promise.all([load(), import('./session.js')]);
      const session = new Session(this.opts());
      try {
        await handler(session, this.opts<never>(), this.args.join(' '));
      } finally {
        session.end();
      }
    });
}

/** A command that reports on a repository. */
export function command(...parts: Parameters<typeof localCommand>): Command {
  return localCommand(...parts)
    .option('--json', 'print one JSON object')
    .option(...REPO);
}
