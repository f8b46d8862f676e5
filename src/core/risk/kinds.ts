import { pathMatcher } from './globs.js';

export const isLockFile = pathMatcher([
  '**/*.{lock,lockb,lockfile}',
  '**/{package-lock.json,npm-shrinkwrap.json,pnpm-lock.yaml,packages.lock.json,go.sum,go.work.sum}',
  '**/{Package.resolved,pylock.toml,.terraform.lock.hcl}',
]);

const isManifest = pathMatcher([
  '**/{package.json,pnpm-workspace.yaml,deno.json,deno.jsonc,.yarnrc,.yarnrc.yml,.pnpmfile.cjs}',
  '**/{pyproject.toml,setup.py,setup.cfg,Pipfile,environment.yml,environment.yaml}',
  '**/{*requirements*,constraints*,requirements/*}.{txt,in}',
  '**/{go.mod,go.work,Cargo.toml,Gemfile,*.gemspec,composer.json,mix.exs,pubspec.yaml,Package.swift,Podfile}',
  '**/{pom.xml,*.gradle,*.gradle.kts,libs.versions.toml,gradle-wrapper.*,build.sbt,deps.edn,project.clj}',
  '**/{*.csproj,*.fsproj,Directory.Packages.props,packages.config,nuget.config}',
  '**/{vcpkg.json,conanfile.*,MODULE.bazel,flake.nix,*.cabal,stack.yaml,.gitmodules,node_modules}',
  '{vendor,third_party}',
]);

export function isDependency(path: string): boolean {
  return isLockFile(path) || isManifest(path);
}

export const isMigration = pathMatcher([
  '**/{migrations,db/migrate,db/migration,db/changelog,alembic/versions}',
  '**/{db/schema.rb,db/structure.sql,schema.sql,schema.prisma}',
  '**/{V[0-9]*__*,*.up,*.down}.sql',
]);

export const isDeployment = pathMatcher([
  '**/{Dockerfile,Dockerfile.*,*.Dockerfile,Containerfile,Procfile,fly.toml,vercel.json,netlify.toml}',
  '**/{docker-compose*,compose,serverless,Chart,kustomization}.{yml,yaml}',
  '**/{*.tf,*.tfvars,*.bicep,k8s,helm}',
]);

/** What decides that a pull request is green, outside GitHub Actions, whose files are protected. */
export const isPipeline = pathMatcher([
  '{.circleci,.buildkite,.gitlab-ci.yml,.travis.yml,.drone.yml,azure-pipelines.yml}',
  '**/Jenkinsfile',
]);

const SENSITIVE =
  /^(o?auth[nz2]?|authenticat\w+|authori[sz]\w+|login|signin|sso|saml|oidc|jwt|mfa|passwords?|credentials?|permissions?|rbac|acl|csrf|crypto(graphy)?|(en|de)crypt\w*|security|payments?|payouts?|refunds?|billing|stripe|paypal)\d*$/;

/** By whole words of the path, so that `useAuth.ts` counts and `author.ts` does not. */
export function isSensitive(path: string): boolean {
  const split = path.replace(/([a-z\d])([A-Z])/g, '$1 $2').replace(/([A-Z])([A-Z][a-z])/g, '$1 $2');
  return `${path} ${split}`
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .some((word) => SENSITIVE.test(word));
}

/** Prose and pictures about a subject change nothing in it. */
export function isDocument(path: string): boolean {
  return /\.(md|markdown|rst|adoc|png|jpe?g|gif|webp)$/i.test(path);
}
