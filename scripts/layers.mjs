// The layering of src/, as data. docs/architecture.md shows the same map.

const FEATURES = ['graph', 'usage', 'cfg', 'outcomes', 'analysis', 'diff', 'annotate', 'context', 'edit', 'agent'];
const FRONT_END = 'A front end only converts to and from the ChainMap facade.';

/** What each folder may import besides itself and `model`. A `pure` folder imports no package and no Node module. */
export const LAYERS = {
  model: { uses: [], pure: true, why: 'Plain data, ids and errors know nothing else.' },
  launch: { uses: [], why: 'It runs before any other code is compiled.' },
  workspace: { uses: [], why: 'Choosing and reading files needs neither the compiler nor the store.' },
  compiler: { uses: ['workspace'], why: 'It makes facts, and does not know how they are linked or kept.' },
  flow: { uses: [], pure: true, why: 'The linker is a pure function from facts to edges.' },
  frameworks: { uses: ['flow'], why: 'Framework rules read linked values, never the compiler or the store.' },
  store: { uses: ['workspace'], why: 'The store keeps rows, and does not know how facts are made.' },
  indexing: {
    uses: ['launch', 'workspace', 'compiler', 'flow', 'frameworks', 'store'],
    why: 'Indexing fills the store, and knows no query.',
  },
  graph: { uses: ['workspace', 'store'], why: 'Queries read stored rows, so they never need the compiler.' },
  cfg: { uses: [], pure: true, why: 'Control-flow algorithms are pure functions over blocks.' },
  usage: { uses: ['workspace', 'store', 'graph'], why: 'Every answer asks it what is out of sight, so it asks none.' },
  outcomes: {
    uses: ['workspace', 'store', 'graph', 'usage'],
    why: 'Outcomes read the graph, and know no library by name.',
  },
  analysis: {
    uses: ['workspace', 'flow', 'store', 'graph', 'usage', 'outcomes'],
    why: 'It reads stored facts and resolves their names, but needs no compiler.',
  },
  diff: {
    uses: ['workspace', 'store', 'indexing', 'graph', 'usage', 'outcomes', 'analysis'],
    why: 'It compares two indexed trees, and knows no library by name.',
  },
  sarif: { uses: ['workspace'], why: 'It rewrites finished answers, and reads only the lines that they point at.' },
  annotate: { uses: ['workspace', 'store', 'graph'], why: 'Annotating does not know the pipeline that asks for it.' },
  context: {
    uses: ['workspace', 'store', 'graph', 'usage', 'annotate', 'outcomes'],
    why: 'The pipeline reads the graph, and knows neither the compiler nor the command line.',
  },
  edit: {
    uses: ['workspace', 'compiler', 'flow', 'frameworks', 'store', 'indexing', 'graph', 'usage'],
    why: 'Edits do not know the agent that plans them.',
  },
  agent: {
    uses: ['workspace', 'compiler', 'store', 'indexing', ...FEATURES],
    why: 'The agent does not know the command line.',
  },
  facade: {
    uses: ['workspace', 'compiler', 'store', 'indexing', 'sarif', 'viewer', ...FEATURES],
    why: 'The library does not know its front ends.',
  },
  text: { uses: ['facade'], why: FRONT_END },
  cli: { uses: ['launch', 'facade', 'text', 'mcp', 'viewer'], why: FRONT_END },
  mcp: { uses: ['facade', 'text'], why: FRONT_END },
  viewer: { uses: [], why: 'The page is made from plain answers, which the facade hands over.' },
};

/** Folders that others may enter through one file only. */
export const DOORS = {
  flow: { file: 'flow/api.ts', why: 'Each read of the solver has to pass one place, where it can be recorded.' },
};

/** Packages that one folder hides from all the others. */
export const PACKAGE_OWNERS = {
  typescript: 'compiler',
  '@photostructure/sqlite': 'store',
  commander: 'cli',
};

/** Text that may stand only in some files. It is looked for in the code of `within`, and `only` lists the exceptions. */
export const OWNED_TEXT = [
  {
    what: 'reach into a package',
    pattern: /(?:from |import\()'\.[^']*\/(?:node_modules\/|client\/(?:internals|tree-node)\.ts)/g,
    only: ['compiler/client/'],
    why: "Private parts of the compiler's client are used only in compiler/client/, which an upgrade has to check.",
  },
  {
    what: "cast to the compiler's private members, or start it",
    pattern: /\bas unknown as\b|\bnew API\(/g,
    within: 'compiler/',
    only: ['compiler/client/'],
    why: 'Add a function to compiler/client/, which an upgrade of the compiler has to check.',
  },
  {
    what: 'spell out the extensions of code',
    pattern: /\[cm\]\??(?:\[jt\]|[jt])s|\[jt\]sx|[.|](?:vue|svelte|astro)['|)$]|'\.[cm]?[jt]sx?'/g,
    only: ['model/extensions.ts', 'workspace/languages.ts', 'workspace/file-kinds.ts'],
    why: 'Copies of these lists drift apart. Use or extend model/extensions.ts.',
  },
];

/** Too slow to load for a query, so the entry points may reach them only through `import()`. */
export const LAZY = { layers: ['compiler', 'flow', 'frameworks'], packages: ['typescript', 'zod'] };

export const ENTRY_POINTS = ['cli/main.ts', 'cli/program.ts', 'index.ts'];
