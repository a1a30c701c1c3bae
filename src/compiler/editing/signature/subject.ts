// The function that a symbol stands for, and all that shares its parameters.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { VerificationError } from '../../../model/errors.ts';
import { nameText, unwrap } from '../../lower/syntax.ts';
import { oneLine } from '../../symbols/syntax.ts';
import { symbolTableOf } from '../../symbols/table.ts';
import { componentFunction } from '../components/syntax.ts';
import type { ImportGraph } from '../family.ts';
import { isWithin } from '../scope/free-names.ts';
import { descendantsOf, nameOf } from '../sites.ts';
import type { LiveFile, ProjectState } from '../state.ts';
import { findTarget, type Target } from '../targets.ts';
import { spanInFile } from '../written.ts';
import { ConstructorTrace, constructorsOf, isClass } from './constructors.ts';
import { parametersOf, type Signature } from './order.ts';
import { Trace } from './trace.ts';

export interface Subject {
  /** What has the name: of a constructor, its class. */
  named: Target;
  /** The declaration whose parameters the user names. */
  file: LiveFile;
  signature: Signature;
  trace: Trace;
}

export function subjectOfSignature(
  state: ProjectState,
  target: Target,
  imports: ImportGraph,
  refusal: string,
): Subject {
  const named = target.entry.node.kind === SyntaxKind.Constructor ? classOf(state, target) : target;
  const { entry, file } = named;
  const value = unwrap((entry.node as Partial<ts.VariableDeclaration>).initializer ?? entry.node);
  const fail = (reason: string): never => {
    throw new VerificationError(`${refusal} ${reason}`);
  };
  if (isClass(value) && constructorsOf(value).length === 0) {
    const base = value.heritageClauses?.find(({ token }) => token === SyntaxKind.ExtendsKeyword)?.types[0];
    fail(
      base
        ? `It has no constructor of its own: change that of ${oneLine(base)}.`
        : 'It has no constructor: write one first.',
    );
  }
  if (entry.kind === 'interface' || entry.kind === 'type')
    fail(`It is a type. Name a member, as ${entry.name}.member.`);
  if (entry.node === componentFunction(file)) fail('A component has props, and no parameters.');
  if (entry.kind === 'module') fail(NO_FUNCTION);
  if (value.kind === SyntaxKind.GetAccessor || value.kind === SyntaxKind.SetAccessor)
    fail('The parameters of an accessor are fixed.');
  const trace = new (isClass(value) ? ConstructorTrace : Trace)(state, imports, named.name ?? entry.name);
  trace.start(named);
  const all = [...trace.signatures].sort(([a], [b]) => parametersOf(b).length - parametersOf(a).length);
  const own = all.filter(([it]) => isWithin(it, [entry.declaration, entry.node]));
  const [signature, home = file] = own.find(([it]) => it.body) ?? own[0] ?? all[0] ?? [];
  if (signature) return { named, file: home, signature, trace };
  const problems = [...trace.obstacles, ...trace.escapes.map(([, it]) => it)].filter((it) => it.file === file.path);
  throw new VerificationError(`${refusal} ${NO_FUNCTION}`, problems.slice(0, 1));
}

const NO_FUNCTION = 'It is no function, method or class whose parameters are written out.';

/** The methods of a type, and abstract ones, are no symbols, so they are named after it. */
export function signatureIn({ id, file, entry }: Target, name: string): Target | undefined {
  if (!['interface', 'type', 'class'].includes(entry.kind)) return undefined;
  const isMember = ({ kind, parent }: ts.Node): boolean =>
    entry.kind === 'class'
      ? kind === SyntaxKind.MethodDeclaration && parent === entry.node
      : kind === SyntaxKind.MethodSignature || kind === SyntaxKind.PropertySignature;
  const node = descendantsOf(entry.node).find((it) => isMember(it) && nameText(nameOf(it)) === name);
  if (!node) return undefined;
  const own = { id: `${id}.${name}`, name: `${entry.name}.${name}`, node, declaration: node };
  return { id: own.id, file, name, entry: { ...entry, ...own, kind: 'method' }, ...spanInFile(node) };
}

function classOf(state: ProjectState, target: Target): Target {
  const { file, entry } = target;
  const owner = symbolTableOf(file.source, file.path).entries[entry.parent];
  return (owner && findTarget(state, file.path, owner.id)) ?? target;
}
