// Chooses the companions of one pick.
import type { Declaration } from '../../model/chains.ts';
import type { Companion, Relation, ShownPick } from '../../model/picks.ts';
import { isFunctionKind, usedName } from '../../model/symbols.ts';
import type { StoredSymbol } from '../../store/rows.ts';
import type { Usage } from '../../usage/index.ts';
import type { CodeReader } from '../code-reader.ts';
import { oneLine } from '../text.ts';
import { declarationsOf, isShort } from './declarations.ts';
import { importsUsedBy } from './imports.ts';
import type { Lead } from './leads.ts';
import { callerLevels, routesAmong, testOf } from './reach.ts';
import { knownRoutes } from './requests.ts';
import type { Target } from './resolve.ts';
import { type WeighedLead, weighLeads } from './weigh.ts';

interface Request {
  code: CodeReader;
  usage: Usage;

  /** The task and its terms. */
  words: string;
  pickCount: number;
  /** Whether the picks' source holds that line. */
  isShown: (file: string, line: number) => boolean;
}

interface Gathered {
  shown: ShownPick;
  /** The most needed first. */
  companions: Companion[];
  types: Declaration[];
}

/** So many are listed however seldom they change with it, since a change of contract breaks them. */
const ALWAYS: Partial<Record<Relation, number>> = {
  caller: 3,
  declaration: 1,
  implementation: 3,
  counterpart: 2,
  twin: 2,
};
/** Whoever picks a type or a constant is asking where it is used. */
const ALWAYS_FOR_DECLARATIONS = { ...ALWAYS, caller: 8, implementation: 12 };
/** Any other lead must be this likely to change. */
const LEAST_CHANCE = 0.03;
/** With no call between them and a path to pay for, a neighbour in another file must be likelier. */
const LEAST_CHANCE_AFAR = 0.06;
/** For one pick. Several share the room, so each has fewer. */
const MOST_LIKELY = 8;
const MOST_ROUTES = 2;
const MOST_TEMPLATES = 2;
const MOST_TYPES = 4;

const LONGEST_TEXT = 80;

export function gather(request: Request, target: Target): Gathered {
  const { code, isShown } = request;
  const { symbol: pick, firstLine, lastLine } = target;
  const bare = { id: pick.id, firstLine, lastLine, imports: importsUsedBy(code, target), routes: [], tables: [] };
  if (target.isLoose) return { shown: { ...bare, unlisted: {} }, companions: [], types: [] };

  const isNew = ({ symbol, lines }: Lead): boolean => !isShown(symbol.file, lines?.[0] ?? symbol.startLine);
  const { leads, all } = weighLeads(code, pick, request.words);
  const chosen = choose(leads.filter(isNew), pick, request.pickCount);
  const listed = new Set(chosen.map(({ symbol }) => symbol.id));
  const left = (relation: Relation): number =>
    all.filter((lead) => lead.relation === relation && isNew(lead) && !listed.has(lead.symbol.id)).length;
  const levels = callerLevels(code, pick);
  const routes = routesAmong(levels, knownRoutes(code), pick);
  const templates = templateUses(request, pick);
  const types = declarationsOf(code, pick).filter(({ file, startLine }) => !isShown(file, startLine));

  const counts = {
    caller: left('caller'),
    implementation: left('implementation'),
    counterpart: left('counterpart'),
    template: templates.length - MOST_TEMPLATES,
    type: types.length - MOST_TYPES,
    route: routes.length - MOST_ROUTES,
  };
  const keptTypes = types.slice(0, MOST_TYPES);
  return {
    shown: {
      ...bare,
      routes: routes.slice(0, MOST_ROUTES),
      unlisted: Object.fromEntries(Object.entries(counts).filter(([, count]) => count > 0)),
    },
    companions: [
      ...chosen.map((lead) => toCompanion(code, pick, lead)),
      ...templates.slice(0, MOST_TEMPLATES),
      ...keptTypes
        .filter((type) => !isShort(type, pick))
        .map((symbol) => toCompanion(code, pick, { relation: 'type', symbol })),
      ...testOf(code, pick, levels, pick.anonymous ? routes[0]?.split(' ').at(-1) : undefined).filter(
        ({ file, line }) => !isShown(file, line),
      ),
    ],
    types: keptTypes
      .filter((type) => isShort(type, pick))
      .map(({ id, name, kind, file, startLine, endLine }) => {
        return { id, name, kind, file, startLine, endLine, source: code.linesOf(file, startLine, endLine).join('\n') };
      }),
  };
}

function choose(leads: WeighedLead[], pick: StoredSymbol, pickCount: number): WeighedLead[] {
  const always = isFunctionKind(pick.kind) ? ALWAYS : ALWAYS_FOR_DECLARATIONS;
  const most = MOST_LIKELY / Math.sqrt(pickCount);
  const taken = new Map<Relation, number>();
  return leads.filter(({ relation, chance, symbol }, rank) => {
    const least = relation === 'neighbour' && symbol.file !== pick.file ? LEAST_CHANCE_AFAR : LEAST_CHANCE;
    const count = taken.get(relation) ?? 0;
    const isOwed = count < (always[relation] ?? 0);
    if (!isOwed && (chance < least || rank >= most)) return false;
    taken.set(relation, count + 1);
    return true;
  });
}

function toCompanion(
  code: CodeReader,
  pick: StoredSymbol,
  { relation, symbol, lines = [], isUncertain }: Lead,
): Companion {
  const { id, name, file, kind, contract } = symbol;
  const [line = symbol.startLine, ...otherLines] = lines;
  const parameters = contract?.parameters.map((parameter) => parameter.name).join(', ');
  const returns = contract?.returnType === undefined ? '' : `: ${contract.returnType}`;
  const contractRow = relation === 'callee' && contract ? `(${parameters})${returns}` : undefined;
  const text =
    lines.length > 0 && (relation === 'caller' || relation === 'counterpart')
      ? code.linesOf(file, line, line).join()
      : contractRow;
  return {
    relation,
    of: pick.id,
    ...(kind !== 'module' && { id, name }),
    file,
    line,
    ...(text !== undefined && { text: aroundName(text, usedName(pick)) }),
    ...(otherLines.length > 0 && { otherLines }),
    ...(isUncertain && { isUncertain }),
  };
}

/** A long line loses its start before it loses the use. */
function aroundName(text: string, name: string): string {
  const line = oneLine(text);
  const start = Math.min(line.indexOf(name) - LONGEST_TEXT / 4, line.length - LONGEST_TEXT);
  return oneLine(start > 0 ? `…${line.slice(start + 1)}` : line, LONGEST_TEXT);
}

function templateUses({ code, usage, isShown }: Request, pick: StoredSymbol): Companion[] {
  const uses = usage
    .of(pick)
    .filter(({ by, needs }) => ['template', 'code', 'setup'].includes(by) && needs !== 'presence');
  // Far from the class, a member's name is more often another's.
  const likely = uses.some(({ weak }) => !weak) ? uses.filter(({ weak }) => !weak) : uses;
  const name = usedName(pick);
  return likely.flatMap(({ file, line, weak }): Companion[] => {
    const unread = usage.unread.files.find(({ path }) => path === file);
    const lines = unread?.text.split(/\r\n?|\n/) ?? code.linesOf(file, 1, line);
    const text = lines[line - 1] ?? '';
    const isPlainWord = /^[a-z]+$/.test(name) && !text.includes(`${name}(`);
    if (!text.includes(name) || (weak && isPlainWord) || isShown(file, line)) return [];
    return [
      {
        relation: 'template',
        of: pick.id,
        file,
        line,
        text: aroundName(text, name),
        ...(weak && { isUncertain: true }),
      },
    ];
  });
}
