import { remembered } from '../remember.js';
import { pathMatcher } from './globs.js';

const INSTRUCTIONS = [
  '**/{AGENTS,AGENTS.override,CLAUDE,CLAUDE.local,GEMINI}.md',
  '**/{.claude,.codex,.gemini,.cursor,.agents}',
  '**/{.cursorrules,.windsurfrules,.clinerules,.mcp.json}',
  '.github/{copilot-instructions.md,instructions,agents,hooks,skills}',
];
const POLICY = [
  '**/{SPEC.md,CODEOWNERS}',
  '.github/{workflows,actions,AUTONOMOUS_MODE}',
  '{.plate,.wtf,.agentic/procedures}',
];
const CREDENTIALS = [
  '**/{.env,.npmrc,.netrc,.pypirc,.git-credentials,.ssh,.aws}',
  '**/.env.!(example|sample|template)',
  '**/*.{pem,key,p12,pfx,jks,keystore}',
  '**/id_{rsa,dsa,ecdsa,ed25519}',
  '**/{credentials,secrets}.{json,yml,yaml,toml,ini,env,txt,yml.enc}',
];
/** A file or link in place of one of these folders would replace what is protected inside it. */
const PARENTS = ['.github', '.agentic'];

const finderFor = remembered((added: readonly string[]) => {
  const matches = pathMatcher([...INSTRUCTIONS, ...POLICY, ...CREDENTIALS, ...added]);
  return remembered((paths: readonly string[]) =>
    paths.filter((path) => matches(path) || PARENTS.includes(path.toLowerCase())),
  );
});

/** The paths that only a person may change. A pattern that matches a folder protects all that is in it. */
export function protectedAmong(paths: readonly string[], added: readonly string[]): string[] {
  return paths.length > 0 ? finderFor(added)(paths) : [];
}
