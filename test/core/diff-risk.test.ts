import { describe, expect, it } from 'vitest';
import { parseConfig } from '../../src/core/config/config.js';
import { classify, type Diff } from '../../src/core/risk/diff.js';

const rulesOf = (rules: unknown) =>
  parseConfig(JSON.stringify({ version: '1.2', engine: { risk_rules: rules } })).engine.risk_rules;
const sized = (sizes: Record<string, number>): Diff => ({
  paths: Object.keys(sizes),
  files: Object.entries(sizes).map(([path, lines]) => ({ path, lines })),
});
const many = (files: number) =>
  sized(Object.fromEntries(Array.from({ length: files }, (_, at) => [`src/${at}.ts`, 1])));
const riskOf = (diff: Diff, rules: unknown = []) => classify(diff, rulesOf(rules))?.risk ?? 'low';

const PATHS = {
  low: `src/cart.js test/cart.test.js src/checkout/total.ts src/author.ts src/authors/list.py src/lexer/token.rs
    src/clock.ts src/block.go tsconfig.json docs/auth.md SECURITY.md docs/migrations/v2.md img/login.png
    src/compose.ts queries/report.sql src/vendor/list.ts`,
  medium: `package.json web/package-lock.json yarn.lock pnpm-lock.yaml Cargo.toml Cargo.lock go.mod go.sum uv.lock
    pyproject.toml requirements.txt requirements-dev.txt requirements/base.in Gemfile.lock app/build.gradle.kts pom.xml
    App/App.csproj composer.json .gitmodules vendor/left/pad.go Dockerfile deploy/main.tf docker-compose.prod.yml`,
  high: `src/auth/session.ts src/hooks/useAuth.ts AuthService.java lib/OAuth2Client.kt lib/JWTVerifier.cs app/Login.vue
    reset_password.py billing/invoice.go src/payments.rb src/security/headers.ts authorisation.ex
    db/migrate/1_add.rb shop/Migrations/0002.py prisma/schema.prisma sql/V12__orders.sql 3_orders.up.sql
    .circleci/config.yml Jenkinsfile`,
};

describe('what a diff shows', () => {
  it.each(Object.entries(PATHS))('is %s for these paths', (risk, paths) => {
    expect(paths.split(/\s+/).filter((path) => riskOf(sized({ [path]: 5 })) !== risk)).toEqual([]);
  });

  it('goes by both names of a rename, and names the file', () => {
    const diff = { paths: ['src/misc.ts', 'src/auth.ts'], files: [{ path: 'src/misc.ts', lines: 0 }] };
    expect(classify(diff, [])).toEqual({
      risk: 'high',
      because: 'it changes authentication, payment or security code (`src/auth.ts`)',
    });
  });

  it.each([
    ['low', sized({ 'a.ts': 600, 'b.ts': 400 })],
    ['medium', sized({ 'a.ts': 600, 'b.ts': 401 })],
    ['medium', sized({ 'a.ts': 5000 })],
    ['high', sized({ 'a.ts': 5001 })],
    ['medium', sized({ 'yarn.lock': 90_000 })],
    ['low', many(50)],
    ['medium', many(51)],
    ['high', many(201)],
    ['low', { ...sized({ 'a.ts': 6000 }), judged: { lines: 5500, files: 1 } }],
    ['medium', { ...sized({ 'a.ts': 6000 }), judged: { lines: 4000, files: 1 } }],
  ])('is %s by size (%#)', (risk, diff) => {
    expect(riskOf(diff)).toBe(risk);
  });
});

describe("a user's rules", () => {
  it.each([
    ['high', { risk: 'High', paths: ['./pricing/'] }, { 'Pricing/rates/eu.ts': 1 }],
    ['critical', { risk: 'critical', paths: ['**/*.proto'] }, { 'api/order.proto': 1 }],
    ['medium', { risk: 'medium', lines: 100 }, { 'a.ts': 101 }],
    ['low', { risk: 'high', paths: ['api'], lines: 100 }, { 'api/a.ts': 100, 'web/b.ts': 500 }],
    ['high', { risk: 'high', paths: ['api'], files: 1 }, { 'api/a.ts': 1, 'api/b.ts': 1 }],
    ['high', { risk: 'low', paths: ['src/auth'] }, { 'src/auth/a.ts': 1 }],
    ['high', { risk: 'medium', paths: ['!src/auth/**'] }, { 'src/auth/a.ts': 1 }],
  ])('give %s with %j for %j', (risk, rule, sizes) => {
    expect(riskOf(sized(sizes), [rule])).toBe(risk);
  });

  it.each([
    [{ risk: 'high', path: 'api' }, 'path'],
    [{ paths: ['api'] }, 'risk'],
    [{ risk: 'severe' }, 'severe'],
  ])('are refused when they read %j', (rule, cause) => {
    expect(() => rulesOf([rule])).toThrow(cause);
  });
});
