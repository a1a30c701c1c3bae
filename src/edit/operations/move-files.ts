// Moves a file or a folder, and rewrites every path to it and from it.
import { componentNameOf } from '../../compiler/components/translate.ts';
import type { Layout } from '../../compiler/editing/layout.ts';
import { providerOf, renamedTags, unwrittenImports } from '../../compiler/editing/move-files/auto-imported.ts';
import { followComponentName } from '../../compiler/editing/move-files/component-names.ts';
import { doubtsAboutFormats } from '../../compiler/editing/move-files/formats.ts';
import { Moves } from '../../compiler/editing/move-files/moves.ts';
import type {
  ImportReference,
  OpaqueReference,
  PathReference,
  Reference,
} from '../../compiler/editing/move-files/references.ts';
import { changedMeaning, rewriteImport } from '../../compiler/editing/move-files/rewrite-imports.ts';
import { changedMatches, rewritePath } from '../../compiler/editing/move-files/rewrite-paths.ts';
import { importedFile, type PathTarget, targetOf } from '../../compiler/editing/move-files/targets.ts';
import type { TextEdit } from '../../compiler/editing/state.ts';
import { joinPath } from '../../compiler/projects/source-tree.ts';
import { groupBy } from '../../model/collections.ts';
import type { OperationOf, Problem } from '../../model/edits.ts';
import { isJavaScript, withoutExtension } from '../../model/extensions.ts';
import { baseName, folderOf, isInside } from '../../model/paths.ts';
import { pascalCase, someOf } from '../../model/plain-text.ts';
import { overrideOrRefuse } from './doubts.ts';
import type { Draft } from './draft.ts';
import { conventionsOfMove, isImportedFile } from './file-conventions.ts';
import { inventoryOf, problemIn, referencesAround } from './file-references.ts';
import { withEdits } from './files.ts';
import { changedIgnoring, rewrittenRules } from './ignored-files.ts';
import { linksTo, movedFiles } from './moved-files.ts';
import { refuseIfAny } from './problems.ts';
import type { Publication } from './publication.ts';

export function moveFiles(draft: Draft, publication: Publication, operation: OperationOf<'move', 'file'>): string {
  const { from, to, isFolder, files, staying } = movedFiles(draft, operation.file, operation.to);
  const moves = new Moves(inventoryOf(draft, files.keys()), files, isFolder ? [from, to] : undefined);
  const references = referencesAround(draft, moves.inventory, [...files.keys()], [...files.values(), from]);
  const relocation = (path: string, isModule?: boolean): string => moves.loosely(path, isModule);
  const before = draft.state.layout;
  const plan = new MovePlan(draft, moves);
  // Aliases and manifests come first, since they decide how an import can be written.
  for (const reference of references) if (reference.kind !== 'import') plan.followPath(reference);
  plan.edits.push(...rewrittenRules(draft, moves));
  const texts = plan.changedTexts();
  const planned = before.afterMoving(files, relocation, texts);
  const ignoring = changedIgnoring(draft, moves, texts);
  const imports = references.filter((it) => it.kind === 'import');
  const specifiers = new Map(imports.map((it) => [it, plan.followImport(planned, it)]));
  plan.followUnwritten(planned, imports);
  plan.followComponentNames();
  plan.judgeMatches();
  plan.judgePlaces(planned);

  const refusal = `${from} cannot be moved to ${to}.`;
  refuseIfAny(refusal, [...plan.obstacles, ...ignoring.obstacles]);
  overrideOrRefuse(
    draft,
    refusal,
    [...plan.doubts, ...ignoring.doubts, ...staying, ...linksTo(draft, [from, ...files.keys()])],
    operation.force ?? false,
  );
  publication.allowOrRefuse(refusal, publication.brokenByLosing(plan.unfollowed()), operation);
  const lines = new Map(imports.map((it) => [it, problemIn(draft, it, '')]));
  if ([...files].some(([old, now]) => isJavaScript(old) !== isJavaScript(now))) draft.mayChangeTypes = true;
  draft.rearrange({ edits: plan.edits, moved: files, relocation });
  const changed = [...lines].flatMap(([reference, place]) => {
    const change = changedMeaning(before, draft.state.layout, moves, reference, specifiers.get(reference) ?? '');
    return change && !change.isDoubt ? { ...place, message: change.message } : [];
  });
  refuseIfAny(refusal, changed);
  return `Move ${from} to ${to}`;
}

class MovePlan {
  readonly edits: TextEdit[] = [];
  readonly doubts: Problem[] = [];
  readonly obstacles: Problem[] = [];
  readonly #draft: Draft;
  readonly #moves: Moves;
  /** The files whose path something other than an import has, and will go on having, each with those that have it. */
  readonly #followed = new Map<string, string[]>();

  readonly #targets: [PathReference, PathTarget][] = [];

  constructor(draft: Draft, moves: Moves) {
    this.#draft = draft;
    this.#moves = moves;
  }

  followPath(reference: Exclude<Reference, ImportReference>): void {
    const [draft, moves] = [this.#draft, this.#moves];
    if (reference.kind === 'opaque') return this.#judgeOpaque(reference);
    const target = targetOf(draft.state.layout, moves.inventory, reference);
    if (!target) return this.#noteLonger(reference);
    const { text, doubt } = rewritePath(draft.state.layout, moves, reference, target);
    this.#targets.push([reference, target]);
    if (doubt !== undefined) this.#doubt(reference, doubt);
    if (text !== undefined) this.#edit(reference, text);
    if (text !== undefined && reference.use === 'keys') this.#noteKeys(reference, text);
    if (doubt !== undefined || reference.certainty === 'prose') return;
    const inFolder = text === undefined ? [] : [...moves.files.keys()].filter((it) => isInside(it, target.place));
    const covered = target.file === undefined ? inFolder : [target.file];
    for (const file of covered) this.#followed.set(file, [...(this.#followed.get(file) ?? []), reference.file]);
  }

  /** Returns the new specifier. */
  followImport(planned: Layout, reference: ImportReference): string {
    const { state } = this.#draft;
    const written = rewriteImport(state, planned, this.#moves, reference);
    if (typeof written !== 'string') {
      this.obstacles.push(
        problemIn(this.#draft, reference, `"${reference.text}" could not be imported: ${written.reason}`),
      );
      return reference.text;
    }
    const change = changedMeaning(state.layout, planned, this.#moves, reference, written);
    if (change) (change.isDoubt ? this.doubts : this.obstacles).push(problemIn(this.#draft, reference, change.message));
    if (written !== reference.text) this.#edit(reference, written);
    return written;
  }

  followUnwritten(planned: Layout, imports: ImportReference[]): void {
    const [{ state }, moves] = [this.#draft, this.#moves];
    const byUser = groupBy(imports, ({ file }) => file);
    const users = new Set([...moves.files.keys()].flatMap((it) => [it, ...this.#draft.imports.importersOf(it)]));
    for (const user of state.autoImports.isEmpty ? [] : users) {
      const written = new Set(byUser.get(user)?.map(({ text }) => importedFile(state.layout, user, text)));
      for (const use of unwrittenImports(state, user, written)) {
        const [newUser, target] = [moves.exactly(user), moves.exactly(use.file)];
        if (providerOf(planned, newUser, use.word, use.isTag) === target) continue;
        const edits = use.isTag ? renamedTags(state, planned, use, newUser, target) : undefined;
        // The checker knows no such tag under either name, and the old error has to be recognised.
        if (edits?.[0]) this.#draft.newNames.push([pascalCase(use.word), pascalCase(edits[0].text)]);
        if (edits) this.edits.push(...edits);
        else
          this.#doubt(
            { file: user, start: use.start },
            `"${use.word}" would no longer be imported automatically from ${target}`,
          );
      }
    }
  }

  followComponentNames(): void {
    for (const [from, to] of this.#moves.files) {
      const { edits, doubts } = followComponentName(this.#draft.state, from, to);
      this.edits.push(...edits);
      this.doubts.push(...doubts);
      if (edits.length > 0) this.#draft.newNames.push([componentNameOf(from), componentNameOf(to)]);
    }
  }

  judgeMatches(): void {
    const isNamed = (file: string): boolean => isImportedFile(this.#draft, file) || this.#followed.has(file);
    for (const [reference, target] of this.#targets) {
      const matches = changedMatches(this.#moves, reference, target, isNamed);
      if (matches.length > 0) this.#doubt(reference, someOf(matches, 1));
    }
  }

  judgePlaces(planned: Layout): void {
    const [draft, moves] = [this.#draft, this.#moves];
    const packages = [...moves.files.keys()].filter((it) => moves.folder && baseName(it) === 'package.json');
    const message = 'this package moves, so the lists of workspaces, the lockfile and its installation have to follow';
    this.doubts.push(
      ...packages.map((file) => ({ file, line: 1, message })),
      ...doubtsAboutFormats(draft.state, planned, moves),
    );
    const byCase = new Map(Array.from(moves.inventory.files, (it) => [it.toLowerCase(), it]));
    for (const [from, to] of moves.files) {
      const clash = byCase.get(to.toLowerCase());
      if (clash !== undefined && !moves.files.has(clash))
        this.doubts.push({ file: clash, line: 1, message: `macOS and Windows would take ${to} for this file` });
      const isMock = /__mocks__\//.test(from) && /__mocks__\//.test(to) && (moves.files.size > 1 || moves.folder);
      if (isMock || packages.some((it) => isInside(from, folderOf(it)))) continue;
      this.doubts.push(...conventionsOfMove(draft, planned, from, to, this.#followed.has(from)));
    }
  }

  /** The moved files that no manifest follows to their new place. */
  unfollowed(): string[] {
    const isFollowed = (file: string): boolean =>
      this.#followed.get(file)?.some((it) => baseName(it) === 'package.json') ?? false;
    const isCarried = (file: string): boolean =>
      this.#moves.files.has(`${this.#draft.state.layout.packageOf(file)?.folder}/package.json`);
    return [...this.#moves.files.keys()].filter((file) => !isFollowed(file) && !isCarried(file));
  }

  /** By their new paths. */
  changedTexts(): Map<string, string> {
    const byFile = groupBy(this.edits, ({ file }) => file);
    const files = new Set([...byFile.keys(), ...this.#moves.files.keys()]);
    return new Map(
      Array.from(files, (file) => {
        const edits = byFile.get(file)?.toSorted((a, b) => a.start - b.start) ?? [];
        return [this.#moves.exactly(file), withEdits(this.#draft.files.textOf(file), edits)];
      }),
    );
  }

  #judgeOpaque(reference: OpaqueReference): void {
    const { file, text, isByName, lastName } = reference;
    if (lastName !== undefined) return this.#judgeLastName(reference, lastName);
    const part = isByName ? baseName : folderOf;
    if (part(this.#moves.exactly(file)) !== part(file))
      return this.#doubt(reference, `${text} depends on this file's ${isByName ? 'name' : 'folder'}, which changes`);
    // `__dirname + sep + 'worker'`: the rest of the line may name a file beside this one.
    const [rest = ''] = this.#draft.files.textOf(file).slice(reference.end).split('\n', 1);
    const named = [...this.#moves.files].find(
      ([from, to]) =>
        folderOf(from) === folderOf(file) &&
        to !== joinPath(folderOf(this.#moves.exactly(file)), baseName(from)) &&
        rest.split(/['"`]/).includes(withoutExtension(baseName(from))),
    );
    if (named) this.#doubt(reference, `this may mean ${named[0]}, which becomes ${named[1]}`);
  }

  /** Every folder has an index, so that name singles out no file. */
  #judgeLastName(reference: OpaqueReference, name: string): void {
    const isNamed = (file: string): boolean => [baseName(file), withoutExtension(baseName(file))].includes(name);
    const named = withoutExtension(name) === 'index' ? undefined : [...this.#moves.files].find(([it]) => isNamed(it));
    if (named) this.#doubt(reference, `this may load ${named[0]}, which becomes ${named[1]}`);
  }

  /** A path from a folder that is not known, such as a container's or a job's, may still end as a moved one does. */
  #noteLonger(reference: PathReference): void {
    const text = reference.text.replace(/^\.\//, '');
    if (this.#draft.state.texts.has(reference.file) || reference.certainty === 'prose' || !/\w\/.*\.\w+$/.test(text))
      return;
    const found = [...this.#moves.files].find(
      ([it]) => it.includes('/') && (text.endsWith(`/${it}`) || it.endsWith(`/${text}`)),
    );
    if (found) this.#doubt(reference, `"${reference.text}" may mean ${found[0]}, which becomes ${found[1]}`);
  }

  /** The keys of a glob's result start as the glob does. */
  #noteKeys(reference: PathReference, text: string): void {
    if (reference.glob === '**') return;
    const problem = problemIn(this.#draft, reference, `the keys of this glob will start with "${text}"`);
    const code = this.#draft.files.textOf(reference.file).replaceAll('\\', '');
    const readsKeys =
      code.split(reference.text).length > 2 || /\bObject\.(?:keys|entries)|\bfor\s*\(.*\bin\b/.test(code);
    (readsKeys ? this.doubts : this.#draft.warnings).push(problem);
  }

  #edit({ file, start, end }: Reference, text: string): void {
    this.edits.push({ file, start, end, text });
  }

  #doubt(place: { file: string; start: number; certainty?: string }, message: string): void {
    const problem = problemIn(this.#draft, place, message);
    const { warnings } = this.#draft;
    if (place.certainty !== 'prose') this.doubts.push(problem);
    else if (!warnings.some((it) => it.file === problem.file && it.message === message)) warnings.push(problem);
  }
}
