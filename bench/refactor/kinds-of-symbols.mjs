// Draws of operations on symbols and statements. `kinds.mjs` describes their form.
import path from 'node:path';
import {
  blocksInFunctions,
  fillsItsLines,
  functionOf,
  isComponent,
  isRequire,
  nameOf,
  nodesIn,
  parametersOf,
  syntaxOf,
  topLevelNames,
} from './syntax.mjs';
import { extra } from './tree.mjs';
import { declarationsOf, MADE_UP, ownName } from './view.mjs';

const unless = (isSo, fault) => (isSo ? [] : [fault]);
const declares = (tree, file, name) => topLevelNames(syntaxOf(tree, file)).includes(name);
const countNamed = (tree, file, name) => syntaxOf(tree, file).nodes.filter((it) => nameOf(it) === name).length;

/** Any symbol that is written with a name, tests included. The graph must stay the same but for that name. */
export const rename = {
  candidates: ({ symbols }) =>
    symbols.filter((it) => !['constructor', 'default'].includes(ownName(it)) && !MADE_UP.test(ownName(it))),
  draw(symbol, view, _random, n) {
    const to = `${ownName(symbol)}Renamed${n}`;
    const isRenamed = (it) => fileOf(it) === fileOf(symbol) && it.startLine === symbol.startLine && ownName(it) === to;
    return {
      operation: { op: 'rename', symbol: symbol.id, to },
      variant: symbol.kind,
      faultsIn({ graph }) {
        const [before, after] = [view.graph, graph].map(describeGraph);
        return [
          ...unless(graph.symbols.some(isRenamed), `the graph has no ${to}`),
          ...extra(after, before).map((it) => `the graph gained ${it}`),
          ...extra(before, after).map((it) => `the graph lost ${it}`),
        ];
      },
    };
  },
};

/** A component's file is renamed with it. */
const fileOf = ({ file }) => file.replace(/Renamed\d+/, '');

/** Symbols are told apart by place and own name, since a rename moves no line. */
function describeGraph({ symbols, edges }) {
  const describe = (it) =>
    `${fileOf(it)}:${it.startLine}-${it.endLine} ${it.kind} ${ownName(it)?.replace(/Renamed\d+/, '') ?? ''}`;
  const places = new Map(symbols.map((it) => [it.id, describe(it)]));
  const links = edges.map(
    ({ from, to, kind, line, via }) => `${kind} ${via} ${places.get(from)} at ${line} to ${places.get(to)}`,
  );
  return [...places.values(), ...links];
}

/** A top-level declaration goes to a new file in any folder of sources or, as often, to a module that lacks its name. */
export const move = {
  candidates: ({ sourceSymbols, tree }) => sourceSymbols.filter(({ file, name }) => declares(tree, file, name)),
  draw({ id, file, name }, { sources, tree }, random, n) {
    const modules = sources.filter((it) => !isComponent(it) && !declares(tree, it, name));
    const isNew = random.chance(0.5);
    const other = random.pick(modules);
    const to = isNew ? `${path.posix.dirname(other)}/moved${n}${path.extname(other)}` : other;
    return {
      operation: { op: 'move', symbol: id, to },
      variant: `${isComponent(file) ? 'from a component ' : ''}to ${isNew ? 'a new' : 'an existing'} file`,
      newIds: [`${to}::${name}`],
      faultsIn: (after) => [
        ...unless(declares(after.tree, to, name), `${to} does not declare ${name}`),
        ...unless(!declares(after.tree, file, name), `${file} still declares ${name}`),
      ],
    };
  },
};

/** A function, method or constructor whose parameters all have names gets one of the changes that it allows. */
export const signature = {
  candidates: (view) =>
    view.sourceSymbols
      .filter(({ kind }) => ['function', 'method', 'constructor'].includes(kind))
      .filter((symbol) => {
        const parameters = parametersOf(functionAt(view, symbol) ?? { params: [] });
        return parameters.length > 0 && parameters.every(({ name }) => name);
      }),
  draw(symbol, view, random, n) {
    const node = functionAt(view, symbol);
    const changes = [reordered, withAdded, withoutUnread].flatMap((change) => change(node, random, n) ?? []);
    const { variant, parameters } = random.pick(changes);
    const expected = parameters.map((it) => it.split(/[:=]/)[0]).join(', ');
    return {
      operation: { op: 'signature', symbol: symbol.id, parameters },
      variant,
      faultsIn(after) {
        const now = after.symbols.find(({ id }) => id === symbol.id);
        const found = namesOf((now && functionAt(after, now)) ?? { params: [] }).join(', ');
        return unless(now && found === expected, `its parameters are (${found}), not (${expected})`);
      },
    };
  },
};

const functionAt = (view, symbol) => declarationsOf(view, symbol).map(functionOf).find(Boolean);
const namesOf = (node) => parametersOf(node).map(({ name }) => name);

/** Two required parameters, or two optional ones, change places. */
function reordered(node, random) {
  const plain = parametersOf(node).filter(({ isRest }) => !isRest);
  const pairs = plain.flatMap((a, at) =>
    plain.slice(at + 1).flatMap((b) => (a.isOptional === b.isOptional ? [[a.name, b.name]] : [])),
  );
  if (pairs.length === 0) return undefined;
  const [a, b] = random.pick(pairs);
  return { variant: 'reorder', parameters: namesOf(node).map((it) => (it === a ? b : it === b ? a : it)) };
}

/** Anywhere among the required ones. Nothing reads it yet, so it has the underscore that `noUnusedParameters` asks for. */
function withAdded(node, random, n) {
  const required = parametersOf(node).filter(({ isOptional, isRest }) => !isOptional && !isRest);
  const at = random.pick([...required.keys(), required.length]);
  const added = `_added${n}${random.pick(['=0', ':number=0'])}`;
  return { variant: 'add', parameters: namesOf(node).toSpliced(at, 0, added) };
}

function withoutUnread(node, random) {
  const words = nodesIn(node).flatMap((it) => (it.type === 'Identifier' ? [it.name] : []));
  const unread = parametersOf(node).filter(
    (it) => !it.isField && words.filter((word) => word === it.name).length === 1,
  );
  if (unread.length === 0) return undefined;
  const { name } = random.pick(unread);
  return { variant: 'drop', parameters: namesOf(node).filter((it) => it !== name) };
}

/** A function or a constant whose body has at most 15 lines, and which is used on one to five lines. */
export const inline = {
  candidates(view) {
    const uses = usesById(view.graph);
    return view.sourceSymbols
      .filter((it) => ['function', 'variable'].includes(it.kind) && it.endLine - it.startLine <= 16)
      .filter((it) => uses.has(it.id) && uses.get(it.id).size <= 5 && isFunctionOrConstant(view, it));
  },
  draw(symbol, { tree }) {
    const count = (it) => countNamed(it, symbol.file, ownName(symbol));
    const before = count(tree);
    return {
      operation: { op: 'inline', symbol: symbol.id },
      variant: symbol.kind === 'function' ? 'function' : 'constant',
      faultsIn: (after) => unless(count(after.tree) < before, `${symbol.name} is still declared`),
    };
  },
};

function usesById({ edges }) {
  const uses = new Map();
  for (const { from, to, kind, via, line } of edges) {
    const isUse = kind === 'reference' ? !['import', 'export'].includes(via) : kind === 'call' && via === 'direct';
    if (isUse) uses.set(to, (uses.get(to) ?? new Set()).add(`${from.split('::')[0]}:${line}`));
  }
  return uses;
}

function isFunctionOrConstant(view, symbol) {
  const [node] = declarationsOf(view, symbol);
  if (node?.type === 'FunctionDeclaration') return true;
  const holdsIt = ({ kind, declarations }) => kind === 'const' && declarations.includes(node);
  return Boolean(node?.init) && !isRequire(node.init) && syntaxOf(view.tree, symbol.file).nodes.some(holdsIt);
}

/** One to six statements in a row, inside a function, that have their lines to themselves. */
export const extract = {
  candidates: ({ sources, tree }) => sources.flatMap((file) => startsOfRuns(file, syntaxOf(tree, file))),
  draw({ file, first, ends }, _view, random, n) {
    const name = `extracted${n}`;
    const last = random.pick(ends);
    return {
      operation: { op: 'extract', file, startLine: first.loc.start.line, endLine: last.loc.end.line, name },
      variant: last === first ? 'one statement' : 'several',
      faultsIn({ tree }) {
        const { nodes } = syntaxOf(tree, file);
        const isIt = (text) => text?.replace('#', '') === name;
        const isCall = ({ callee }) => callee && nodesIn(callee).some((it) => isIt(it.name));
        const isDeclaration = (it) => isIt(nameOf(it)) && functionOf(it);
        return unless(nodes.some(isDeclaration) && nodes.some(isCall), `${name} is not both declared and called`);
      },
    };
  },
};

/** A statement is known by its text and by how many like it come before, since its line changes. */
function startsOfRuns(file, syntax) {
  const counts = new Map();
  return blocksInFunctions(syntax).flatMap((statements) =>
    statements.flatMap((first, at) => {
      const text = syntax.text.slice(first.start, first.end).split('\n')[0];
      counts.set(text, (counts.get(text) ?? 0) + 1);
      const ends = statements.slice(at, at + 6).filter((last) => fillsItsLines(syntax, first, last));
      if (ends.length === 0 || MADE_UP.test(text)) return [];
      return [{ id: `${file} ${counts.get(text)} ${text}`, file, first, ends }];
    }),
  );
}
