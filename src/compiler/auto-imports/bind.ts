// Turns a file's uses of automatic imports into uses of the modules that they come from.
import { SyntaxKind } from 'typescript/ast';
import type { FileFacts } from '../../model/facts.ts';
import { type AutoImport, IMPORT_HUBS } from '../../model/name-facts.ts';
import type { FileNames, Target, Use } from '../names/uses.ts';
import type { AutoImports } from './index.ts';

/** Changes `names`, and returns every name that was looked up, found or not. */
export function bindAutoImports(path: string, names: FileNames, available: AutoImports): AutoImport[] | undefined {
  if (available.isEmpty) return undefined;
  const asked = new Map<string, AutoImport>();
  const bind = (target: Target, as: AutoImport['as']): string | undefined => {
    const [name, ...members] = target.members;
    if (name === undefined) return undefined;
    const found = available.find(path, { name, as });
    asked.set(`${as} ${name}`, { name, as, ...found });
    if (found) Object.assign(target, { origin: found.specifier, members: [found.exported, ...members] });
    return found?.specifier;
  };
  for (const use of names.uses) {
    if (use.origin !== undefined && !isFromHub(use)) continue;
    const specifier = bind(use, wayOf(use));
    if (specifier !== undefined) names.loads.push({ specifier, node: use.node, when: 'ifUsed' });
  }
  for (const [, target] of names.exports.named) if (isFromHub(target)) bind(target, 'written');
  return [...asked.values()];
}

/** Whether binding the file again would give something else. */
export function bindsOtherwise({ path, names: { automatic } }: FileFacts, available: AutoImports): boolean {
  if (!automatic || available.isEmpty) return (automatic === undefined) !== available.isEmpty;
  return automatic.some((was) => {
    const now = available.find(path, was);
    return now?.specifier !== was.specifier || now?.exported !== was.exported;
  });
}

function isFromHub({ origin }: Target): boolean {
  return typeof origin === 'string' && IMPORT_HUBS.has(origin);
}

/** `new Image()` is the browser's, even where there is a component of that name. */
function wayOf(use: Use): AutoImport['as'] {
  if (isFromHub(use)) return 'written';
  if (use.usage === 'type') return 'type';
  const { kind } = use.node.parent;
  const isCode = use.members.length > 1 || kind === SyntaxKind.NewExpression || kind === SyntaxKind.BinaryExpression;
  return isCode ? 'value' : 'tag';
}
