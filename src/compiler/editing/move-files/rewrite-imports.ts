// What a move does to an import.
import { posix } from 'node:path';
import { isJavaScript, isTypeScript, withoutExtension } from '../../../model/extensions.ts';
import { alternativesOf } from '../../../model/facts.ts';
import { baseName, folderOf } from '../../../model/paths.ts';
import { joinPath } from '../../projects/source-tree.ts';
import { isRelative } from '../imports/path-habits.ts';
import { spell } from '../imports/specifiers.ts';
import type { Layout } from '../layout.ts';
import type { ProjectState } from '../state.ts';
import type { Moves } from './moves.ts';
import { type ImportReference, ownBase, type PathReference } from './references.ts';
import { importedFile } from './targets.ts';

/** SvelteKit and React Router make these for each file, wherever it is. */
const GENERATED_TYPES = /^\.\/(?:\$types|\+types\/)/;

/** A relative import of what is generated, or built from a source, is only a path: the resolver has a stand-in for it. */
export function asPlainPath(layout: Layout, reference: ImportReference): PathReference | undefined {
  const { file, text } = reference;
  if (!isRelative(text) || GENERATED_TYPES.test(text)) return undefined;
  const { target, built } = layout.resolver.resolve(folderOf(file), text);
  if (target.kind !== 'missing' && !built) return undefined;
  return { ...reference, kind: 'path', bases: [ownBase(folderOf(file))], certainty: 'anchored' };
}

/** The specifier that leads to the same file in `planned`. */
export function rewriteImport(
  state: ProjectState,
  planned: Layout,
  moves: Moves,
  { file, text }: ImportReference,
): string | { reason: string } {
  const old = importedFile(state.layout, file, text);
  if (old === undefined) return text;
  const [importer, target] = [moves.exactly(file), moves.exactly(old)];
  const leadsThere = (specifier: string): boolean => importedFile(planned, importer, specifier) === target;
  const isUntouched = isRelative(text)
    ? posix.relative(`/${folderOf(file)}`, `/${old}`) === posix.relative(`/${folderOf(importer)}`, `/${target}`)
    : old === target && state.layout.packageOf(file)?.folder === planned.packageOf(importer)?.folder;
  if (isUntouched && leadsThere(text)) return text;
  // With no tsconfig, nothing turns `.js` back into `.ts`.
  const isRunAsItIs = isJavaScript(old) && isTypeScript(target) && !planned.configs.ownerOf(importer);
  const like = isRunAsItIs && isRelative(text) ? withoutExtension(text) + posix.extname(target) : text;
  const found = spell(state, planned, { importer, target, like });
  if (typeof found !== 'string') return found;
  // An import that left the platform out, as `./a` does of `a.ios.ts`, goes on doing so.
  const platform = posix.extname(withoutExtension(old));
  const isLeftOut = platform !== '' && !baseName(text).includes(platform) && found.endsWith(platform);
  const plain = found.slice(0, -platform.length).replace(/\/index$/, '');
  return isLeftOut && leadsThere(plain) ? plain : found;
}

/** Why an import does not mean in `after` what it meant in `before`. A file that only may stand in for it is a doubt. */
export function changedMeaning(
  before: Layout,
  after: Layout,
  moves: Moves,
  { file, text }: ImportReference,
  written: string,
): { message: string; isDoubt: boolean } | undefined {
  const importer = moves.exactly(file);
  const [old, now] = [importedFile(before, file, text), importedFile(after, importer, written)];
  const [oldTarget, newTarget] = [
    before.resolver.resolve(folderOf(file), text).target,
    after.resolver.resolve(folderOf(importer), written).target,
  ];
  if (oldTarget.kind === 'missing') return undefined;
  if ((old && moves.exactly(old)) !== now) {
    return {
      message: `"${written}" would lead to ${now ?? 'nothing'}, and not to ${old ?? 'the package'}`,
      isDoubt: false,
    };
  }
  const expected = alternativesOf(oldTarget).map((it) => moves.exactly(it));
  const twins = alternativesOf(newTarget);
  const lost = expected.find((it) => !twins.includes(it));
  if (lost !== undefined) return { message: `${lost} would no longer stand in for "${written}"`, isDoubt: true };
  const gained = twins.find((it) => !expected.includes(it));
  if (gained !== undefined) return { message: `${gained} would stand in for "${written}"`, isDoubt: true };
  if (oldTarget.kind !== 'package') return undefined;
  const declares = (layout: Layout, path: string): boolean =>
    layout.packages.around(folderOf(path)).some(({ dependencies }) => dependencies.has(oldTarget.name));
  if (!declares(before, file) || declares(after, importer)) return undefined;
  const manifest = joinPath(after.packageOf(importer)?.folder ?? '', 'package.json');
  return { message: `${manifest} does not list ${oldTarget.name} among its dependencies`, isDoubt: true };
}
