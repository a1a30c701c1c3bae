// Files that are named by a path, a folder or a glob instead of an import.
import { createRequire } from 'node:module';
import { posix } from 'node:path';
import type picomatch from 'picomatch';
import { comparePlaces } from '../graph/answers.ts';
import { addTo } from '../model/collections.ts';
import { SOURCE_EXTENSION, withoutExtension } from '../model/extensions.ts';
import type { PathMention } from '../model/mentions.ts';
import { folderOf } from '../model/paths.ts';
import { lineFinder } from '../model/plain-text.ts';
import { moduleId } from '../model/symbols.ts';
import type { UnreadFile } from '../workspace/unread.ts';
import { type HiddenUse, LIST_AS_ENTRY } from './hidden-use.ts';
import { kindOfTool } from './known-tools.ts';
import type { Layout } from './layout.ts';
import { toolOfConfig } from './packages.ts';
import type { Tools } from './tools.ts';
import { describeUnread } from './words.ts';

export interface Load extends Omit<HiddenUse, 'needs'> {
  /**
   * Which exports it may read by name. `spare`: those that no code uses. `written`: only those that it spells out,
   * which are found as words, though it may need any under another name.
   */
  reads: 'all' | 'spare' | 'written';
}

/** Few projects have a glob, and every answer asks what loads a file. */
const loadPackage: (id: 'picomatch') => typeof picomatch = createRequire(import.meta.url);

const FEW_QUESTIONS = 30;
const RESOLVED_FIELDS = ['imports', 'exports', 'browser', 'react-native'];
const ROUTE_LIST = /(?:^|\/)routes\.\w+$/;
/** Its globs name files that are searched for class names, and never loaded. */
const TAILWIND_CONFIG = /(?:^|\/)tailwind\.config\.\w+$/;
const PATH_WITH_EXTENSION = new RegExp(String.raw`[\w@$~./-]+${SOURCE_EXTENSION}\b`, 'g');
const SPECIFIER = /(?<=\b(?:from|import|require)\s*\(?\s*['"`])[^'"`\n]+/g;

export class Loads {
  readonly #layout: Layout;
  readonly #exact = new Map<string, Load[]>();
  readonly #wholes = new Map<string, Load[]>();
  readonly #patterns: [matches: (path: string) => boolean, load: Load][] = [];
  /** Texts that may hold paths. A question about one file searches only those that have its name. */
  #unsearched: [text: string, search: () => void][] = [];
  #questions = 0;

  constructor(layout: Layout, unread: UnreadFile[], tools: Tools) {
    this.#layout = layout;
    for (const file of unread) this.#unsearched.push([file.text, () => this.#addUnread(file, tools)]);
    for (const [file, { paths = [] }] of layout.mentions) for (const mention of paths) this.#add(file, mention);
    const reason = 'this hands on the whole module, so its classes may be made elsewhere';
    for (const [file, { wholes = [] }] of layout.mentions) {
      for (const { target, line } of wholes) {
        addTo(this.#wholes, target, { file, line, reason, fix: LIST_AS_ENTRY, by: 'loader', reads: 'spare' });
      }
    }
  }

  /** Where code in sight passes the module on as a value. */
  asValue(path: string): Load[] {
    return this.#wholes.get(path) ?? [];
  }

  of(path: string): Load[] {
    const matching = this.#patterns.filter(([matches, { file }]) => file !== path && matches(path));
    this.#searchFor(path);
    const exact = (this.#exact.get(path) ?? []).sort(comparePlaces);
    return [...exact, ...matching.map(([, load]) => load)];
  }

  #searchFor(path: string): void {
    const name = posix.basename(withoutExtension(path));
    const clue = name === 'index' || ++this.#questions > FEW_QUESTIONS ? '' : name;
    const texts = this.#unsearched;
    this.#unsearched = [];
    for (const [text, search] of texts) {
      if (text.includes(clue)) search();
      else this.#unsearched.push([text, search]);
    }
  }

  #addUnread(file: UnreadFile, tools: Tools): void {
    const { path, text, language } = file;
    if (language === 'setup' && kindOfTool(toolOfConfig(path)) === 'inert' && !/file[^/]*$|compose/.test(path)) return;
    const lineOf = lineFinder(text);
    const reads = language !== 'setup' ? 'written' : tools.knowsConfig(path) ? 'spare' : 'all';
    const isManifest = posix.basename(path) === 'package.json';
    // The rules and the resolver know what a manifest does with its entry files.
    const manifest = isManifest ? this.#layout.manifests.get(folderOf(path)) : undefined;
    const resolved = JSON.stringify(RESOLVED_FIELDS.map((field) => manifest?.[field]));
    const seen = new Set<string>();
    for (const { 0: written, index } of [...text.matchAll(PATH_WITH_EXTENSION), ...text.matchAll(SPECIFIER)]) {
      for (const target of resolved.includes(`"${written}"`) ? [] : this.#layout.filesNamed(written, path)) {
        if (seen.has(target) || (isManifest && this.#layout.conventional.has(moduleId(target)))) continue;
        seen.add(target);
        addTo(this.#exact, target, { ...describeUnread(file, lineOf(index), `the path ${written}`), reads });
      }
    }
  }

  #add(file: string, { kind, text, line, loader }: PathMention): void {
    if (kind === 'glob' && !loader && TAILWIND_CONFIG.test(file)) return;
    const layout = this.#layout;
    const reason = loader ? `this ${loader.callee} may load it` : `the ${kind} ${JSON.stringify(text)} may mean it`;
    const because = loader?.from ?? moduleId(file);
    const reads = kind === 'prefix' || kind === 'glob' ? 'all' : 'spare';
    const load: Load = { file, line, reason, fix: LIST_AS_ENTRY, by: 'loader', because, reads };
    if (kind !== 'path') return void this.#patterns.push([this.#matcher(file, kind, text, loader !== undefined), load]);
    const search = (): void => {
      // A test names a module that is in use in order to replace it.
      const targets = layout.filesNamed(text, file).filter((it) => !(layout.files.get(file) && layout.isImported(it)));
      // The rules know which exports a router takes from the modules in its list.
      const isRouted = (target: string): boolean => ROUTE_LIST.test(file) && layout.conventional.has(moduleId(target));
      for (const target of targets) if (!isRouted(target)) addTo(this.#exact, target, load);
    };
    this.#unsearched.push([text, search]);
  }

  #matcher(from: string, kind: PathMention['kind'], text: string, isLoaded: boolean): (path: string) => boolean {
    const layout = this.#layout;
    if (kind === 'any') return (path) => layout.isOrphan(path);
    if (kind === 'prefix') {
      const start = text.startsWith('/') ? layout.packageOf(from) : posix.dirname(from);
      const prefix = posix.join(start, `./${text}`).replace(/^\.\/?$/, '');
      // The root of the project stands for too much to be meant.
      return (path) => path.startsWith(prefix) && (prefix !== '' || !layout.isImported(path));
    }
    const places = layout.placesOf(text, from);
    if (kind === 'glob') {
      let matches: picomatch.Matcher | undefined;
      return (path) => {
        matches ??= loadPackage('picomatch')(places, { dot: true, windows: false });
        const stem = withoutExtension(path);
        // A loader may leave out the extension, even of `app.config.js`.
        const isMatch = matches(path) || matches(`${stem}.js`) || (isLoaded && matches(stem));
        return isMatch && !layout.isImported(path);
      };
    }
    // A folder at the top, such as `src`, is named for many reasons besides loading all that is in it.
    const prefixes = places.map((folder) => posix.join(folder, '/'));
    return (path) => prefixes.some((it) => path.startsWith(it) && (/\/./.test(it) || !layout.isImported(path)));
  }
}
