// JSX calls its factory without writing its name.
import type { Problem } from '../../model/edits.ts';
import { isJsxRuntime, JSX_RUNTIME_EXPORTS, type JsxFactory } from '../../workspace/jsx-settings.ts';
import { jsxPragmas, opensJsx } from '../names/jsx-pragmas.ts';
import { lineAt } from '../symbols/syntax.ts';
import type { Family } from './family.ts';
import { isExport } from './roles.ts';
import { descendantsOf, problemOf } from './sites.ts';
import type { LiveFile } from './state.ts';

/** `name` is the family's own, or the one that it is to get. */
export function usesByJsx(family: Family, configured: JsxFactory[], name = family.name): Problem[] {
  const { sites } = family.bindings;
  const own = new Set(family.sites.map(({ file }) => file));
  const isShared = family.isScoped || family.exporters.length > 0;
  const isMeant = ({ names: [root, ...members] }: JsxFactory, isInScope: () => boolean): boolean =>
    (root === name && !family.isMember && isInScope()) || (members.includes(name) && (family.isMember || isShared));
  const commented = sites.filesMentioning(name).filter((path) => sites.state.texts.get(path)?.includes('@jsx'));
  const pragmas = [...new Set([...commented.map((path) => sites.state.file(path)), ...own])].flatMap((file) =>
    pragmasOf(file).filter((it) => isMeant(it, () => own.has(file) || family.isScoped) && hasJsx(file)),
  );
  // A bundler may inject the factory's import, so any export of that name may be it.
  const settings = configured.filter((it) => isMeant(it, () => isShared || [...own].some(hasJsx)));
  return [
    ...[...pragmas, ...settings].map(({ file, line, names }) => ({
      file,
      line,
      message: `JSX compiles to ${names.join('.')}, which is named here`,
    })),
    ...(name === family.name ? usesAsRuntime(family) : []),
  ];
}

/** The names in scope that the file's JSX may use. */
export function jsxRootsOf(file: LiveFile, configured: JsxFactory[]): string[] {
  const roots = [...pragmasOf(file), ...configured].flatMap(({ names }) => names.slice(0, 1));
  return [...roots, 'React', 'h', 'jsx', 'Fragment'];
}

function usesAsRuntime({ name, sites }: Family): Problem[] {
  if (!JSX_RUNTIME_EXPORTS.includes(name)) return [];
  return sites
    .filter((site) => isExport(site) && isJsxRuntime(site.file.path, (it) => site.file.source.text.includes(it)))
    .map((site) => problemOf(site, `compiled JSX imports "${name}" from this runtime`));
}

function pragmasOf({ path, source }: LiveFile): JsxFactory[] {
  return jsxPragmas(source.text).map(({ names, offset }) => ({ names, file: path, line: lineAt(source, offset) }));
}

function hasJsx({ source }: LiveFile): boolean {
  return descendantsOf(source).some(opensJsx);
}
