// What a file is to Next.js, going by its path. https://nextjs.org/docs/app/api-reference/file-conventions
import type { FlowReader } from '../../../flow/api.ts';
import type { Slot } from '../../engine/sources.ts';
import type { Answer, AppFolder, FileRouting, Role } from '../../families/file-routes/rows.ts';
import { bracketUrl } from '../../families/file-routes/urls.ts';
import type { Coverage } from '../../families/routing/router-rows.ts';

const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS'];
const SEGMENT_SETTINGS = `dynamic dynamicParams revalidate fetchCache runtime preferredRegion maxDuration config
  experimental_ppr unstable_prefetch unstable_instant metadata viewport`.split(/\s+/);
const DATA_FUNCTIONS = ['getServerSideProps', 'getStaticProps', 'default.getInitialProps'];
const INTERCEPTS = /^(?:\(\.{1,3}\))+/;
/** Data is fetched before anything is rendered. */
const RENDERING = 1;

const page = { method: 'GET', page: true } as const;
const metadata = ['generateMetadata', 'generateViewport'].map((name) => ({ export: name, protocol: 'render' }));
const component = { export: 'default', stage: RENDERING, protocol: 'render', waits: isForBrowser };
const view = { export: 'default', stage: RENDERING, protocol: 'view' };
const atBuild = (name: string): NonNullable<Role['hooks']> => [
  { export: name, label: 'next {key} /{place}', needsOutcome: false },
];
const segment: Role = { in: 'app', hooks: atBuild('generateStaticParams'), reads: SEGMENT_SETTINGS };
const appPage: Answer[] = [...metadata, component].map((run) => ({ ...run, ...page }));

/** A file of the app router. A folder whose name starts with `_` is private. */
function inApp(name: string, folders = ''): RegExp {
  return new RegExp(`^(?!(?:.*/)?_.*/)${folders}(?:(?<place>.*)/)?(?:${name})$`);
}

/** A metadata file, such as `sitemap.ts`, is served under its own name. */
function metadataFile(name: string, suffix = ''): Role {
  return {
    in: 'app',
    name: new RegExp(`^(?!(?:.*/)?_.*/)(?<place>${name})$`),
    suffix,
    answers: [{ export: 'default', method: 'GET', returns: true }],
    reads: ['*'],
  };
}

export const routing: FileRouting = {
  packages: ['next'],
  config: /^next\.config$/,
  folders,
  stem,
  base: (app) => app.text('basePath'),
  url,
  roles: [
    { name: /^(?:next\.config|(?:src\/)?mdx-components)$/, reads: ['*'] },
    {
      in: 'source',
      name: /^(?:middleware|proxy)$/,
      middleware: [{ export: ['middleware', 'proxy', 'default'], given: ['<next/server>.NextRequest#'], matches }],
      reads: ['config', 'runtime'],
    },
    {
      name: /^(?:src\/)?instrumentation(?:-client)?$/,
      hooks: ['register', 'onRequestError', 'onRouterTransitionStart'].map((name) => ({ export: name })),
    },
    {
      ...segment,
      name: inApp('route'),
      answers: METHODS.map((method) => ({ export: method, method, given: ['<next/server>.NextRequest#'] })),
    },
    // Segments are rendered side by side, so a layout cannot stop what its page does.
    { ...segment, name: inApp('layout'), wraps: [...metadata, component].map((run) => ({ ...run, isBeside: true })) },
    { ...segment, name: inApp('template'), wraps: [{ ...component, isBeside: true }] },
    // A slot's fallback is rendered beside every page of its layout for which the slot has none.
    { ...segment, name: inApp('@[^/]+/default'), wraps: [{ ...component, isConditional: true }] },
    // An intercepting page answers a navigation from inside the application, in place of the real one.
    {
      ...segment,
      name: inApp('page', String.raw`(?=(?:.*/)?\(\.{1,3}\))`),
      answers: [{ ...component, method: 'GET', nested: true, returns: true }],
      reads: [...SEGMENT_SETTINGS, 'generateMetadata', 'generateViewport'],
    },
    { ...segment, name: inApp('page', '(?=(?:.*/)?@)'), answers: appPage },
    { ...segment, name: inApp('page'), answers: appPage },
    metadataFile('(?:.*/)?sitemap', '.xml'),
    metadataFile('robots', '.txt'),
    metadataFile('manifest', '.webmanifest'),
    metadataFile(String.raw`(?:.*/)?(?:(?:apple-)?icon|(?:opengraph|twitter)-image)\d?`),
    { in: 'app', name: inApp('loading|default|(?:global-)?(?:error|not-found)|forbidden|unauthorized'), reads: ['*'] },
    {
      in: 'pages',
      name: /^(?<place>api(?:\/.*?)??)(?:\/index)?$/,
      answers: [
        {
          export: 'default',
          method: 'ALL',
          protocol: 'api',
          given: ['<next>.NextApiRequest#', '<next>.NextApiResponse#'],
        },
      ],
      reads: SEGMENT_SETTINGS,
    },
    {
      in: 'pages',
      name: /^_app(?:\/index)?$/,
      wraps: [{ export: 'default.getInitialProps', protocol: 'render' }, view],
      reads: ['reportWebVitals'],
    },
    {
      in: 'pages',
      name: /^_document(?:\/index)?$/,
      wraps: [{ export: 'default.getInitialProps', stage: RENDERING, protocol: 'data' }, view],
    },
    { in: 'pages', name: /^(?:_error|404|500)(?:\/index)?$/, reads: ['*', 'default.getInitialProps'] },
    {
      in: 'pages',
      name: /^(?:index|(?<place>.*?)(?:\/index)?)$/,
      answers: [...DATA_FUNCTIONS.map((name) => ({ export: name, protocol: 'data' })), view].map((run) => ({
        ...run,
        ...page,
      })),
      hooks: atBuild('getStaticPaths'),
      reads: SEGMENT_SETTINGS,
    },
  ],
};

function isForBrowser(flow: FlowReader, { slots }: { slots: Slot[] }): boolean {
  const closures = slots.flat().flatMap((value) => flow.closures(value));
  return (
    closures.length > 0 && closures.every(({ fn }) => fn.unit.functions[0]?.facts.directives?.includes('use client'))
  );
}

/** A folder at the root wins over the one in `src`, and middleware is looked for only beside the one that is used. */
function folders(application: AppFolder): Record<string, string[]> {
  const find = (name: string): string[] =>
    [name, `src/${name}`].filter((folder) => application.filesIn(folder).length > 0).slice(0, 1);
  const [app, pages] = [find('app'), find('pages')];
  const [used] = [...pages, ...app];
  return { app, pages, source: used === undefined ? ['', 'src'] : [used.startsWith('src/') ? 'src' : ''] };
}

function stem(name: string, app: AppFolder): string | undefined {
  const extensions = app.setting('pageExtensions').filter((it) => typeof it === 'string');
  if (extensions.length === 0 || /^(?:next\.config|(?:src\/)?(?:mdx-components|instrumentation-client))\./.test(name))
    return name.replace(/\.\w+$/, '');
  const [longest] = extensions.filter((it) => name.endsWith(`.${it}`)).toSorted((a, b) => b.length - a.length);
  return longest && name.slice(0, -longest.length - 1);
}

function url(place: string): string {
  let segments: string[] = [];
  for (const name of place.split('/').filter((it) => !/^(?:\(.*\)|@.*)$/.test(it))) {
    const [marks = ''] = INTERCEPTS.exec(name) ?? [];
    const up = marks === '(...)' ? segments.length : marks.split('(..)').length - 1;
    segments = [...segments.slice(0, Math.max(0, segments.length - up)), name.slice(marks.length)];
  }
  return bracketUrl(segments.join('/')).replace(/%5F/gi, '_');
}

/** A matcher with `has` or `missing` lets a client choose whether the middleware runs. */
function matches(flow: FlowReader, path: string): Coverage {
  const listed = flow.elements(flow.exported(path, 'config').flatMap((config) => flow.field(config, 'matcher')));
  const patterns = (isConditional: boolean): string[] =>
    flow.texts(
      listed
        .filter((one) => flow.fieldNames(one).some((name) => name === 'has' || name === 'missing') === isConditional)
        .flatMap((one) => [one, ...flow.field(one, 'source')]),
    );
  const [always, sometimes] = [patterns(false), patterns(true)];
  return always.length + sometimes.length > 0 ? { patterns: always, sometimes } : 'under';
}
