import { addTo, groupBy } from '../../model/collections.ts';
import type { ContextFunction, WorkingContext } from '../../model/context.ts';
import type { Companion, MissedPick, Relation, ShownPick } from '../../model/picks.ts';
import { counted } from '../../model/plain-text.ts';
import { nameOfId, usedName } from '../../model/symbols.ts';
import { codeBlock, codeSpan, escapeMarkdown, listSome, oneLine } from '../text.ts';

const MOST_CHOICES = 12;
const LONGEST_PICK = 80;
const LONGEST_TITLE = 70;

/** What a row says of itself, and the word that joins that to the pick's name. */
const LABELS: Record<Relation, [label: string, joint: string]> = {
  caller: ['uses', ''],
  template: ['uses', ''],
  counterpart: ['other side', 'of '],
  implementation: ['same interface', 'as '],
  declaration: ['declares', ''],
  twin: ['twin', 'of '],
  namesake: ['same name', 'as '],
  callee: ['called', 'by '],
  neighbour: ['related', 'to '],
  type: ['type', 'in '],
  test: ['test', 'of '],
};

/** The source always fits in `limit`. The notes after it are cut to what is left. */
export function formatPicked(context: WorkingContext, limit = context.budget * 4 - 1): string {
  const { chain, declarations, gaps, picked } = context;
  if (!picked) return '';
  const files = new Map<string, { fn: ContextFunction; shown: ShownPick }[]>();
  for (const shown of picked.shown) {
    const fn = chain.find(({ id }) => id === shown.id);
    if (fn) addTo(files, fn.file, { fn, shown });
  }
  const sources = [...files].map(([file, picks]) =>
    [
      `## ${codeSpan(file)}`,
      ...picks.map(({ fn, shown }) => `${span(shown.firstLine, shown.lastLine)}\n${codeBlock(fn.source ?? '', file)}`),
    ].join('\n'),
  );
  const notes = [...files].map(([file, picks]) => [
    ...declarations
      .filter((it) => it.file === file)
      .map((it) => `${span(it.startLine, it.endLine)}\n${codeBlock(it.source, file)}`),
    ...formatImports(picks.flatMap(({ shown }) => shown.imports)),
  ]);
  const isAlone = picked.shown.length === 1;
  const about = (id: string): string => (isAlone ? '' : `${codeSpan(nameOfId(id))}: `);
  const lines = [
    ...sources.flatMap((source, at) => [source, ...(notes[at] ?? [])]),
    ...declarations
      .filter(({ file }) => !files.has(file))
      .map(({ file, startLine, source }) => `## ${codeSpan(`${file}:${startLine}`)}\n${codeBlock(source, file)}`),
    ...picked.missed.map(formatMissed),
    ...formatCompanions(picked.companions, isAlone),
    ...picked.shown.flatMap((shown, at) =>
      formatFacts(shown, picked.shown.slice(0, at)).map((facts) => about(shown.id) + facts),
    ),
    ...(picked.changedWith.length > 0 ? [`Often changed too: ${picked.changedWith.map(codeSpan).join(', ')}`] : []),
    ...gaps
      .filter(({ severity }) => severity === 'error')
      .map((gap) => `Error: ${about(gap.nodeId)}${escapeMarkdown(gap.description)}`),
  ];
  const kept = [...lines];
  const text = (): string =>
    [
      ...kept,
      ...(kept.length < lines.length ? [`${counted(lines.length - kept.length, 'more note')} in the JSON.`] : []),
    ].join('\n');
  while (text().length > limit && kept.length > sources.length) kept.pop();
  return text();
}

function span(first: number, last: number): string {
  return last > first ? `Lines ${first}-${last}` : `Line ${first}`;
}

/** A module that is named after what it gives stands for that name. */
function formatImports(imports: ShownPick['imports']): string[] {
  const modules = new Map<string, string[]>();
  for (const { from, names } of imports) for (const name of names) addTo(modules, from, name);
  const parts = [...modules].map(([from, all]) => {
    const names = [...new Set(all)].join(',');
    return `/${from}`.endsWith(`/${names}`) ? from : `${from}{${names}}`;
  });
  return parts.length > 0 ? [`Imports ${codeSpan(parts.join(' '))}`] : [];
}

function formatMissed(missed: MissedPick): string {
  const pick = codeSpan(oneLine(missed.pick, LONGEST_PICK));
  if (missed.problem === 'too_large') return `${pick} does not fit: it needs a budget of ${missed.needs}.`;
  const choices = listSome(missed.choices.map(codeSpan), MOST_CHOICES);
  if (missed.problem === 'ambiguous') return `${pick} is ambiguous. Pick one of ${choices}.`;
  return `${pick} was not found.${choices === '' ? '' : ` Nearest: ${choices}.`}`;
}

function formatCompanions(companions: Companion[], isAlone: boolean): string[] {
  const files = groupBy(companions, (companion) => companion.file);
  const groups = [...files].map(([file, rows]) =>
    [codeSpan(file), ...rows.toSorted((a, b) => a.line - b.line).map((row) => formatRow(row, isAlone))].join('\n'),
  );
  return groups.length > 0 ? ['## May change too (pick by file:line)', ...groups] : [];
}

function formatRow(
  { relation, of, name, line, text, otherLines = [], isUncertain }: Companion,
  isAlone: boolean,
): string {
  const [label, joint] = LABELS[relation];
  const isUse = relation === 'caller' || relation === 'template';
  const pick = usedName({ name: nameOfId(of) });
  const why =
    isUse && text?.includes(pick) ? '' : isAlone && joint !== '' ? label : `${label} ${joint}${escapeMarkdown(pick)}`;
  const own = name === undefined ? undefined : name.replace(/^[A-Z][\w$]*\.(?=[\w$#]+$)/, '.');
  return [
    `- ${listSome([line, ...otherLines].map(String), 3).replaceAll(', ', ',')}`,
    own && codeSpan(relation === 'callee' ? own + (text ?? '') : own),
    why,
    isUncertain && '(guess)',
    relation !== 'callee' &&
      text &&
      (relation === 'test' ? escapeMarkdown(`"${oneLine(text, LONGEST_TITLE)}"`) : codeSpan(text)),
  ]
    .filter(Boolean)
    .join(' ');
}

function formatFacts({ routes: all, tables, unlisted }: ShownPick, earlier: ShownPick[]): string[] {
  const routes = all.filter((route) => !earlier.some((pick) => pick.routes.includes(route)));
  const left = Object.entries(unlisted).map(([what, count]) => counted(count, what));
  const facts = [
    ...(routes.length > 0 ? [`Runs for ${routes.map(codeSpan).join(', ')}.`] : []),
    ...(tables.length > 0 ? [`It ${escapeMarkdown(listSome(tables))}.`] : []),
    ...(left.length > 0 ? [`Not listed: ${left.join(', ')}.`] : []),
  ];
  return facts.length > 0 ? [facts.join(' ')] : [];
}
