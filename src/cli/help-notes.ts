// The finer points of each command, which close its help. The manual sends its readers here for them.
import type { Command } from 'commander';

const WIDTH = 80;

const ROWS_OF_CALLS = `A row is a symbol at its least depth, with the sites that lead to it. A class stands for its
  constructor. At depth 1 a wrapper lists all that it is ever given. Deeper listings keep its uses apart.`;

/** By command, in paragraphs. */
const NOTES: Record<string, string[]> = {
  'build-context': [
    `Terms are matched line by line. Links are not followed, and a file over 64 MB is named as not searched. Hits in
    tests, locale files and generated files are only counted, unless there are no others. A pattern that backtracks for
    seconds is an error. With terms or picks, the task may be left out.`,
    `For each pick, the rows list up to 3 uses, 2 templates, 3 implementations, 2 other sides, 2 twins, 4 types and
    constants, and 1 test, and up to 8 more that are likely to change with it. A class, type or constant gets 8 uses and
    12 implementations. Types that over 25 files import are left out. A route's client is found only where the path is
    written in the call.`,
    `The ranking reads the subjects and file names of the last 4,000 commits, and leaves tests out unless the task names
    a place in one. Of a bug report, it ranks the first line and the whole text apart, and searches for the 40 most
    telling words. Only English locale files are read.`,
  ],
  annotate: [
    `Tests are left out, and a callback is described with the function around it. The default model is asked not to
    think, and any other has 8,000 tokens for thinking and reply. --dry-run estimates 3 characters to a token and 105
    tokens to a reply.`,
    `The server's x-should-retry decides over the usual retries, and its retry-after is obeyed for up to 20 seconds.`,
  ],
  invalidate: [
    `Without --since, it compares with the last such check, or before any with the first index. Formatting and comments
    do not count. It parses only the files that differ, and does not update the index.`,
  ],
  'sync-cwa': [
    `The file is a JSON list. An entry's id comes from its chain's name, so another sync replaces it, and the entry of a
    chain whose first function is gone is removed. Its content is the JSON of the library's CWAContent.`,
    `In Python, import CentralContextStore and ContextEntry from context_window_array, and call
    store.add(ContextEntry.from_dict(entry)) for each entry. This works with tha-hammer/silmari-Context-Engine at commit
    3414155. A checkout without the chain_map entry type refuses the entries.`,
  ],
  outcomes: [
    `--entry takes a label, id, key or handler: "GET /users/:id", "GET /users/{userId}" and /users/7 find one route. For
    --target, orders, public.orders and Order are one name. The text gives one row to calls with the same label, and +2
    counts the others. A diagram draws each function once, so draw one entry point or target for a true picture.`,
    `A function that is no step is a utility if it is called on the way to an outcome, an internal_helper if only
    utilities reach it, and dead_code if nothing uses it. Coverage is the share of functions outside tests that are one
    of these, or lie between an entry point and an outcome.`,
    `An entry point that reaches over 100 branches keeps one pathway for each outcome, and has branches_merged. If over
    5,000 pathways cross a request, the whole graph keeps only what each route does itself, and has requests_shortened.
    Any filter gives them all.`,
    `A request's URL is followed up to 6 calls above the sender, through about 5,000 chains of callers. Where several
    packages serve a path, the client's own is preferred.`,
    `For a verdict, micromatch, picomatch and minimatch are decided on constant patterns of text, *, ** and {a,b}, with no
    option but dot. A glob that misses a parameter which starts with a dot proves no check.`,
    `A run with no filter says on stderr which entry points have changed since the last such run. The library reports
    this to onTraced.`,
  ],
  diff: [
    `The default branch is the one that a remote's HEAD names, or else main, master, trunk, develop, init.defaultBranch
    or the only branch. A shallow checkout of a GitHub pull request needs fetch-depth: 2. Before the first commit,
    everything is new.`,
    `The base is analysed in a temporary copy, so the checkout, git's index and the stash are never written. The last 8
    results are kept in .chain-map/index.commits/, up to 64 MB. Whatever is gone is shown at its place in the base.`,
    `A partly unknown target, such as /users/*, equals one that it covers if its function was not edited. If one
    caller's edit changes the targets of a shared function, only the entry points that run edited code are reported.
    What a framework injects into a constructor is no part of a contract.`,
    `In SARIF without --check, the errors are the sure changes of the kinds that fail the default check.`,
  ],
  index: [
    `It reads .ts, .tsx, .mts, .cts, .js, .jsx, .mjs and .cjs files, and components. A tsconfig's paths, baseUrl,
    rootDirs, moduleSuffixes, extends and references are honoured. Build output is traced back through outDir and
    rootDir, or else dist/a.js is taken to come from src/a.ts.`,
    `The conditions that hold in imports and exports are types, import, default, source, those in customConditions, node
    unless the resolution is bundler, and require unless it is that or the package has "type": "module".`,
    `Aliases are read from the configs of Nuxt, SvelteKit, Vite, Vitest, Astro, Next.js, webpack, Rspack, Rsbuild, Vue
    CLI, craco, Metro and Babel's module-resolver. One that replaces a dependency is not followed. Where nothing defines
    them, @/, ~/ and $lib are looked for in the package's src and then its root.`,
    `A file's twins are its .ios, .android, .native and .web versions, those of moduleSuffixes, the targets of other
    conditions and of the browser and react-native fields, and its double in __mocks__. Of the files that are imported
    from outside the root, the nearest 500 are read.`,
  ],
  export: ['Fields come last, with no edges. Diagrams leave them out.'],
  find: ['--file lists fields only with --kind field.'],
  callers: [ROWS_OF_CALLS, 'Unresolved calls that use its name are listed too, since any of them may be a caller.'],
  callees: [ROWS_OF_CALLS],
  refs: [
    `For a field it starts the compiler. An object literal's key and a JSX attribute write the field, and destructuring
    reads it.`,
  ],
  cycles: ['Guesses and wide calls are left out. With --imports, so are type-only and lazy imports.'],
  cfg: [
    `Edges: true and false leave a condition, a case, && or ||. present and nullish leave ?. or ??, and present and
    missing a default value. iterate and done leave the head of for...of or for...in, and resume an await or a yield.
    exception leaves a block that a catch or finally guards, and rethrow a finally that an exception entered. The others
    are next, fallthrough, break, continue, return and throw.`,
    `Outside a try, only throw leads to the error exit. Inside one, all but literals may throw. A finally is copied for
    each way into it, and counts once for complexity. A test of a literal has only the edge that it takes. Nested
    functions, field initialisers, static blocks and the disposal of a using variable are not part of the graph.`,
    `More than 10,000 paths, or 2,000,000 edges in all, is the error path_overflow. A path's id hashes the function's id,
    the edges taken and the text of the tests, so it survives a move within the file or a new plain statement.`,
  ],
  rename: [
    `It also follows .d.ts files beside JavaScript, object literals and JSX attributes that fill an interface, x['a'],
    T['a'], Pick, Omit, 'a' in x, {@link a}, spyOn(x, 'a') and mock.method(x, 'a'). Shorthand is written out where only
    one side changes. A class or an object that fits a type only by shape is renamed with it if it is assigned to that
    type. A symbol that is published as the default, or under another name, needs no --breaking.`,
    `Renaming Svelte's "export let title" renames the prop. So does renaming a variable that is destructured from the
    props, unless that is in doubt: then it becomes { title: heading }, with a warning.`,
  ],
  move: [
    `A declaration takes along its overloads, namesakes and statements such as Foo.displayName = "Foo". Shared helpers
    are exported and imported, or if that is unsafe up to eight go along. An old file that is left empty is removed.
    Barrels, namespaces, CommonJS, import(), JSDoc, components and automatic imports follow. Members, nested functions
    and a component's state are refused.`,
    `It is a doubt if effects would run in another order, a mock would cover other code, directives such as 'use client'
    differ, a framework looks for the export in its file, or a module that is spread would gain an export.`,
    `A file takes along its declarations, platform versions, __mocks__ and snapshots, and a folder its ignored files.
    new URL(), paths joined to __dirname, styles, HTML, templateUrl, Nuxt's component tags, manifests and ignore files
    follow. A change of case alone is refused where the disk ignores case, as is swapping files whose permissions
    differ.`,
    `It is a doubt if a convention applies at either place, a string may be the path, a glob would match differently, the
    module format changes, a dependency would be undeclared, or it is a link or a whole package.`,
  ],
  signature: [
    `Name a destructured parameter as #2, or by a name that it binds. A class stands for its constructor. A new value is
    read as at the declaration, and its names are imported. Under noUnusedParameters, start a new name with _.`,
    `It also changes .d.ts files, @param tags, Parameters<typeof f>[n], and calls through aliases, super, call, apply,
    bind and templates. Untyped calls, decorators and Angular's templates are doubts.`,
  ],
  inline: [
    `Name a local constant as file:line or function.name. Early returns become if/else or ?:, clashing locals are
    renamed, and comments stay. An object is copied only if every use just reads it, or its one use runs once.`,
    `It also refuses a?.method(), overloads with other return types, and assigning another module's variable. A constant
    that reads state which may have changed since is a doubt.`,
  ],
  extract: [
    `await, yield, return, break and continue keep their meaning. If a copy of a variable would not do, or code may list
    the object's keys, the function is declared in place. Lost narrowing becomes an asserts signature, or a cast with a
    warning.`,
    `It refuses a taken name, super(), exports, eval, a using that would end sooner, fields that only a constructor may
    set, an early return whose narrowing later code needs, Vue's macros, and Svelte's $:, stores and runes that other
    lines use.`,
  ],
  delete: [
    `Deleting a field keeps an enum's numbers and a constructor's parameter. A method with no body is refused. For a
    file, scripts, globs, entry points, conventions and global declarations are doubts.`,
  ],
  undo: [
    `It restores the bytes, removes the files and empty folders that the change made, and does not type-check the result.`,
    `A file is replaced by a rename, and keeps its owner where the system allows. Other hard links to it keep the old
    content, and extended attributes are not copied.`,
  ],
};

export function addHelpNotes(program: Command): void {
  for (const command of program.commands) {
    const paragraphs = NOTES[command.name()];
    if (!paragraphs) continue;
    const wrap = (paragraph: string): string => command.createHelp().boxWrap(paragraph.replace(/\s+/g, ' '), WIDTH);
    command.addHelpText('after', () => `\n${paragraphs.map(wrap).join('\n\n')}`);
  }
}
