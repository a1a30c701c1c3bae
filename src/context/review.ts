import type { Chain, ChainCall, ChainNode } from '../model/chains.ts';
import type { Gap, Review } from '../model/context.ts';
import { counted } from '../model/plain-text.ts';
import type { SymbolId } from '../model/symbols.ts';
import { listSome } from './text.ts';

type Finding = Omit<Gap, 'nodeId'>;
type Nodes = ReadonlyMap<SymbolId, ChainNode>;
type Check = (node: ChainNode, inChain: Nodes) => Finding[];

/** What a bundler imports that holds no code, so that no call can be lost through it. */
const ASSET =
  /\.(png|jpe?g|gif|svg|webp|avif|ico|bmp|woff2?|[ot]tf|eot|mp[34]|webm|wav|ogg|pdf|txt|md|s?css|sass|less|styl)(\?.*)?$/i;

const CHECKS: Check[] = [
  missingAnnotation,
  unresolvedCalls,
  missingDependencies,
  contractMismatches,
  unexplainedState,
  environmentReads,
];

/** Finds what the chain lacks. The gaps come in the order of its nodes. */
export function reviewChain(chain: Chain): Review {
  const inChain = new Map(chain.nodes.map((node) => [node.id, node]));
  const gaps = chain.nodes.flatMap((node) =>
    CHECKS.flatMap((check) => check(node, inChain)).map(({ type, ...rest }) => ({ type, nodeId: node.id, ...rest })),
  );
  return { gaps, isComplete: gaps.every((gap) => gap.severity !== 'error') };
}

function missingAnnotation(node: ChainNode): Finding[] {
  if (node.annotation?.bodyHash === node.bodyHash) return [];
  return [{ type: 'missing_do_annotation', description: 'has no description of what it does', severity: 'warning' }];
}

function unresolvedCalls(node: ChainNode): Finding[] {
  const callees = node.unresolved.filter((call) => call.reason !== 'missing_import').map((call) => call.callee);
  const saturatedLines = node.calls.filter((call) => call.saturated).map((call) => String(call.line));
  const descriptions = [
    ...(callees.length > 0 ? [`calls unknown code: ${listSome(callees)}`] : []),
    ...(saturatedLines.length > 0 ? [`may call more than is listed, at line ${listSome(saturatedLines)}`] : []),
  ];
  return descriptions.map((description) => ({ type: 'unresolved_call', description, severity: 'warning' }));
}

function missingDependencies(node: ChainNode, inChain: Nodes): Finding[] {
  const findings: Finding[] = [];
  const callees = node.unresolved.filter((call) => call.reason === 'missing_import').map((call) => call.callee);
  const missing = node.brokenImports
    .filter(({ problem, specifier }) => problem === 'missing' && !ASSET.test(specifier))
    .map(({ specifier }) => specifier);
  if (callees.length > 0) {
    const which = missing.length > 0 ? ` (${listSome(missing)})` : '';
    const description = `calls ${listSome(callees)} through an import that leads nowhere${which}`;
    findings.push({ type: 'missing_dependency', description, severity: 'error' });
  } else if (missing.length > 0 && speaksForFile(node, inChain)) {
    const description = `is in a file whose import of ${listSome(missing)} leads nowhere`;
    findings.push({ type: 'missing_dependency', description, severity: 'warning' });
  }
  for (const { specifier } of node.brokenImports.filter(({ problem }) => problem === 'undeclared')) {
    const description = `uses ${specifier}, which is neither installed nor in a package.json`;
    findings.push({ type: 'missing_dependency', description, severity: 'warning' });
  }
  return findings;
}

/** A file's broken import is reported once, and not at all where a call through it already shows it. */
function speaksForFile(node: ChainNode, inChain: Nodes): boolean {
  const inFile = [...inChain.values()].filter(({ file }) => file === node.file);
  return (
    inFile[0] === node && !inFile.some(({ unresolved }) => unresolved.some(({ reason }) => reason === 'missing_import'))
  );
}

function contractMismatches(node: ChainNode, inChain: Nodes): Finding[] {
  return node.calls.flatMap((call): Finding[] => {
    if (!call.arguments || fits(call.arguments)) return [];
    const { count, accepted, typed } = call.arguments;
    const takes = count < accepted.min ? `needs ${accepted.min}` : `takes ${accepted.max}`;
    return [
      {
        type: 'contract_mismatch',
        description: `passes ${counted(count, 'argument')} at line ${call.line} to ${call.name}, which ${takes}`,
        severity: typed ? 'error' : 'warning',
        ...(!inChain.has(call.to) && { explainedBy: [call.to] }),
      },
    ];
  });
}

/** JavaScript cannot mark a parameter as optional, so leaving one out proves nothing there. */
function fits({ count, accepted, typed }: NonNullable<ChainCall['arguments']>): boolean {
  return (count >= accepted.min || !typed) && count <= (accepted.max ?? Infinity);
}

function unexplainedState(node: ChainNode, inChain: Nodes): Finding[] {
  return node.state.flatMap(({ variable, writers }): Finding[] => {
    const outside = writers.filter((writer) => !inChain.has(writer));
    if (outside.length === 0) return [];
    const description = `reads ${variable.name}, which is changed by ${listSome(outside)}`;
    return [{ type: 'implicit_state', description, severity: 'warning', explainedBy: outside }];
  });
}

function environmentReads(node: ChainNode): Finding[] {
  if (node.environment.length === 0) return [];
  const description = `depends on the environment: ${listSome(node.environment)}`;
  return [{ type: 'implicit_state', description, severity: 'warning' }];
}
