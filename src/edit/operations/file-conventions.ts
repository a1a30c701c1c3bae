// Files whose place means something to a framework or a tool.
import type { Layout } from '../../compiler/editing/layout.ts';
import { type PlacedFile, placedFiles } from '../../frameworks/families/file-routes/places.ts';
import { BUILT_IN } from '../../frameworks/libraries/index.ts';
import type { Problem } from '../../model/edits.ts';
import { isDeclaration, withoutComponentExtension, withoutExtension } from '../../model/extensions.ts';
import { baseName, folderOf } from '../../model/paths.ts';
import { someOf } from '../../model/plain-text.ts';
import { moduleId } from '../../model/symbols.ts';
import { isConventionalTest } from '../../workspace/file-kinds.ts';
import type { Draft } from './draft.ts';

/** The packages that give it the meaning (none for any project), a path in the package without its extension, and the meaning. */
type Row = [packages: string[], place: RegExp, meaning: string];

const REMIX = ['@remix-run/dev', '@remix-run/react', '@react-router/dev'];
const SERVES_PUBLIC = ['vite', 'next', 'nuxt', 'astro', 'react-scripts', '@vue/cli-service', '@angular/core', ...REMIX];

/** What the frameworks' rules do not tell by a path: files that are no code, and routes that they find by running a list. */
const ROWS: Row[] = [
  [
    ['next'],
    /^(?:src\/)?app\/(?:.*\/)?(?:sitemap|robots|manifest|(?:\w+-)?(?:icon|image)\d*|favicon)\.\w+$/,
    'served by Next.js',
  ],
  [['@sveltejs/kit'], /^src\/(?:hooks(?:\.\w+)?|service-worker|(?:app|error)\.html)$/, 'loaded by SvelteKit'],
  [['@sveltejs/kit'], /^static\//, 'served under its path'],
  [['astro'], /^src\/content\//, 'loaded by Astro'],
  [
    REMIX,
    /^app\/(?:routes\/(?!.*\.(?:server|client|test)$)|(?:root|routes|entry\.\w+)$)/,
    'a route or an entry of the router',
  ],
  [
    ['@tanstack/react-start', '@tanstack/router-plugin', '@solidjs/start', '@builder.io/qwik-city'],
    /^(?:src|app)\/routes\/(?!(?:.*\/)?-)/,
    'a route',
  ],
  [['expo-router'], /^(?:src\/)?app\//, 'a route of Expo'],
  [['gatsby', '@docusaurus/core'], /^src\/(?:pages|api|theme)\/|^gatsby-/, 'loaded by the site generator'],
  [SERVES_PUBLIC, /^public\/|^index\.html$/, 'served under its path'],
  [[], /(?:^|\/)(?:migrations?|seed(?:s|ers)?)\//, 'a migration or a seed, which is known by its name'],
  [
    [],
    /^[^/]*\.(?:config|conf)(?:\.[\w-]+){0,2}$|^\.|^(?:package|[jt]sconfig[^/]*)\.json$|^(?:knex|gulp|grunt|Docker|Make)file/,
    "a tool's config",
  ],
  [[], /(?:^|\/)__mocks__\//, 'a mock, which is found by its name'],
];

/** These keep a module out of a bundle, or out of the server, whoever imports it. */
const SIDES: Row[] = [
  [[...REMIX, '@sveltejs/kit', 'nuxt'], /\.server(?:\/|$)|^src\/lib\/server\//, 'kept to the server'],
  [[...REMIX, 'nuxt'], /\.client(?:\/|$)/, 'kept to the browser'],
];

/** What npm, a bundler or a framework starts from without being told. */
const DEFAULT_ENTRY = /^(?:src\/|app\/)?(?:index|main|router|start|client|server|ssr|api|global-middleware)$/;
const PROSE_PAGE = /\.(?:mdx?|html)$/;
const placed = new WeakMap<Layout, Map<string, PlacedFile>>();

const TEST_NAME = /\.(?:test|spec|stories|story|bench|cy|test-d)\.\w+$/;

/** `isFollowed`: a path that names the file is rewritten, which accounts for a manifest or a page that runs it. */
export function conventionsOfMove(
  draft: Draft,
  planned: Layout,
  from: string,
  to: string,
  isFollowed: boolean,
): Problem[] {
  const { layout } = draft.state;
  const isImported = isImportedFile(draft, from);
  const [role, newRole] = [placeOf(draft, layout, from), placeOf(draft, planned, to)];
  if (role && role.role === newRole?.role && withoutExtension(from) === withoutExtension(to)) return [];
  const [old, now] = [
    describe(role) ?? meaningOf(ROWS, layout, from),
    describe(newRole) ?? meaningOf(ROWS, planned, to),
  ];
  const [oldSide, newSide] = [meaningOf(SIDES, layout, from), meaningOf(SIDES, planned, to)];
  // The index also keeps a module that is handed out whole, and the imports that do so follow it.
  const isOrdinary = isImported && !DEFAULT_ENTRY.test(placeInPackage(layout, from)) && routesOf(draft, from) === '';
  const known = old ?? (isFollowed || isOrdinary || TEST_NAME.test(from) ? undefined : keptBy(draft, from));
  const messages = [
    known !== undefined && `where it is, it is ${known}${routesOf(draft, from)}; that would change at ${to}`,
    known === undefined && now !== undefined && `at ${to} it would be ${now}`,
    oldSide !== newSide && (oldSide ? `it is ${oldSide}, and ${to} would not be` : `at ${to} it would be ${newSide}`),
    changedTest(from, to, isImported),
  ];
  const tools = isImported || isFollowed ? [] : hiddenLoads(draft, from).filter(({ by }) => by === 'tool');
  return [...messages.flatMap((message) => (message ? { file: from, line: 1, message } : [])), ...tools];
}

export function conventionsOfDeletion(draft: Draft, file: string): Problem[] {
  const { layout } = draft.state;
  const meaning =
    describe(placeOf(draft, layout, file)) ??
    meaningOf(ROWS, layout, file) ??
    (TEST_NAME.test(file) ? undefined : keptBy(draft, file));
  const routes = routesOf(draft, file);
  if (meaning === undefined) return routes === '' ? [] : [{ file, line: 1, message: `it has entry points${routes}` }];
  return [{ file, line: 1, message: `it is ${meaning}${routes}` }];
}

export function hiddenLoads({ store, usage, files }: Draft, file: string): (Problem & { by: string })[] {
  const module = store.graph.symbol(moduleId(files.originOf(file) ?? ''));
  return (module ? usage.of(module) : []).map(({ file: user, line, reason, by }) => ({
    file: user,
    line,
    message: reason,
    by,
  }));
}

export function isImportedFile({ imports }: Draft, file: string): boolean {
  return imports.importersOf(file).some((it) => it !== file);
}

function placeOf({ usage, scan }: Draft, layout: Layout, file: string): PlacedFile | undefined {
  let files = placed.get(layout);
  if (!files) {
    const { paths, presence } = layout.tree;
    const pages = [...scan.otherFiles, ...presence.keys()].filter(
      (it) => PROSE_PAGE.test(it) && presence.get(it) !== false,
    );
    const project = {
      apps: layout.apps,
      manifests: usage.layout.manifests,
      documents: new Map(),
      rules: [],
      entries: [],
    };
    const code = paths.filter((it) => !TEST_NAME.test(it) && !isDeclaration(it));
    placed.set(layout, (files = placedFiles(BUILT_IN, project, [...code, ...pages])));
  }
  return files.get(file);
}

function describe(file: PlacedFile | undefined): string | undefined {
  return file && (file.url === undefined ? `loaded by ${file.library}` : `the route ${file.url} of ${file.library}`);
}

function meaningOf(rows: Row[], layout: Layout, file: string): string | undefined {
  const around = layout.packages.around(folderOf(file));
  const place = placeInPackage(layout, file);
  const isUsed = (name: string): boolean => around[0]?.dependencies.has(name) ?? false;
  if (TEST_NAME.test(file)) return undefined;
  return rows.find(([names, pattern]) => (names.length === 0 || names.some(isUsed)) && pattern.test(place))?.[2];
}

function placeInPackage(layout: Layout, file: string): string {
  const home = layout.packageOf(file)?.folder ?? '';
  return withoutComponentExtension(withoutExtension(home === '' ? file : file.slice(home.length + 1)));
}

/** What the index's rules know, beyond the rows above. */
function keptBy({ usage, files, state }: Draft, file: string): string | undefined {
  const origin = files.originOf(file) ?? '';
  const isKept = usage.layout.conventional.has(moduleId(origin)) && !state.layout.packageOf(file)?.manifest.exports;
  return isKept ? 'an entry that package.json, one of its scripts or a framework leads to' : undefined;
}

function routesOf({ store, files }: Draft, file: string): string {
  const origin = files.originOf(file);
  const entries = store.behaviour
    .entries()
    .filter(
      (it) =>
        it.file === origin &&
        ['http_route', 'webhook_receiver', 'cli_command', 'cron_job', 'message_consumer'].includes(it.category),
    );
  return entries.length > 0 ? ` (${someOf([...new Set(entries.map(({ label }) => label))], 3)})` : '';
}

function changedTest(from: string, to: string, isImported: boolean): string | false {
  const [old, now] = [from, to].map((it) => TEST_NAME.exec(baseName(it))?.[0].split('.')[1]);
  if (old !== now && old !== undefined) return `it is found by the ".${old}" in its name, which ${to} lacks`;
  if (old !== now) return `${to} would be taken for a test or a story`;
  if (isImported || isConventionalTest(from) === isConventionalTest(to)) return false;
  return isConventionalTest(from) ? `it is a test, and ${to} may not be run as one` : `${to} may be run as a test`;
}
