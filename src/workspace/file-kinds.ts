import { hasSourceExtension, isComponent, isDeclaration, isTypeScript } from '../model/extensions.ts';
import { isGraphqlFile } from '../model/graphql-text.ts';
import { baseName } from '../model/paths.ts';

const MINIFIED = /[.-]min\.[cm]?js$/;
const SQL_OR_WRANGLER = /\.sql$|(?:^|\/)wrangler\.(?:[\w-]+\.)?(?:toml|jsonc?)$/;
/** What declares Lambda functions, and the files that a Serverless config usually takes them from. */
const FUNCTION_TEMPLATE =
  /(?:^|\/)(?:serverless\.json|(?:serverless|template|sam|functions?)(?:[.-][\w-]+)?\.ya?ml|(?:serverless|sls|functions|lambdas?)\/.+\.ya?ml)$/;
const MAX_SQL_BYTES = 1024 * 1024;

const TEST_FILE = /(?:\.(?:spec|mock|cy|e2e|test-d|tst)|[._]test|\.[\w]+-(?:spec|test)|_spec)\.\w+$|^test\.\w+$/;
const TEST_SETUP = /^(?:(?:jest|vitest)[.-]setup|setup-?[Tt]ests|test-setup)\.\w+$/;
const TEST_FOLDER = /(?:^|\/)(?:tests?|test-d|e2e|[^/]+-e2e|cypress|__(?:tests?|mocks|fixtures)__)\/|^spec\//;
/** From the router's folder on: Next's files, Nuxt's and Astro's pages, SvelteKit's files, and Nitro's routes. */
const FILE_ROUTE =
  /(?<=^|\/)(?:app\/(?:.*\/)?(?:route|page|layout)\.\w+|pages\/(?:api\/.*|.*\.(?:vue|astro))|routes\/(?:.*\/)?\+[^/]+|server\/(?:api|routes)\/(?:.*\/)?[^/]+\.(?:get|post|put|patch|delete)\.\w+)$/;

/** Dependencies, and what tools keep for themselves. These are never source, wherever they are. */
const TOOL_FOLDERS: ReadonlySet<string> = new Set(
  `node_modules bower_components jspm_packages .pnpm-store .yarn .venv site-packages .git .hg .svn .jj .chain-map
   .next .nuxt .output .svelte-kit .astro .angular .docusaurus .expo .turbo .nx .cache .parcel-cache .vite .vercel
   .netlify .serverless .wrangler .nyc_output .history storybook-static cdk.out lcov-report`.split(/\s+/),
);

export function isSource(name: string): boolean {
  return hasSourceExtension(name) && !name.startsWith('.pnp.');
}

/** A source that is nothing but code. */
export function isScript(name: string): boolean {
  return isSource(name) && !isComponent(name);
}

/** TypeScript that no compiler can have written. */
export function isTypeScriptSource(name: string): boolean {
  return isTypeScript(name) && !isDeclaration(name);
}

/** Not code, but framework rules read it. */
export function isDocument(path: string): boolean {
  return (
    path.endsWith('.prisma') ||
    ((SQL_OR_WRANGLER.test(path) || FUNCTION_TEMPLATE.test(path) || isGraphqlFile(path)) && !TEST_FOLDER.test(path))
  );
}

/** An SQL file of this size is a dump of data. Reading it after each change would cost much and tell nothing. */
export function isDump({ path, size }: { path: string; size: number }): boolean {
  return size > MAX_SQL_BYTES && path.endsWith('.sql');
}

export function isToolFolder(name: string): boolean {
  return TOOL_FOLDERS.has(name);
}

/** Why a file that holds code is left out, where its name is enough to tell. */
export function skipReasonByName(name: string): string | undefined {
  return MINIFIED.test(name) ? 'minified' : undefined;
}

export function isConventionalTest(path: string): boolean {
  const name = baseName(path);
  if (FILE_ROUTE.test(path) && !/\.(?:test|spec)\./.test(name)) {
    // `app/api/test/route.ts` serves `/api/test`: only the folders above the router say whether it is a test.
    return TEST_FOLDER.test(path.replace(FILE_ROUTE, ''));
  }
  return TEST_FILE.test(name) || TEST_SETUP.test(name) || TEST_FOLDER.test(path);
}
