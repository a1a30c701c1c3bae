// Changes to code whose entry point is out of sight. Nothing can be said of them, and silence would pass for "none".
import { createHash } from 'node:crypto';
import type { BehaviourChange } from '../model/behaviour-diff.ts';
import { groupBy } from '../model/collections.ts';
import type { OutOfSight } from '../model/sight.ts';
import { isFunctionKind, moduleId, type SymbolId, type SymbolRecord } from '../model/symbols.ts';
import type { Unseen } from '../outcomes/unseen.ts';
import type { Usage } from '../usage/index.ts';
import { isConventionalTest, isScript } from '../workspace/file-kinds.ts';
import { isProse } from '../workspace/languages.ts';
import { type Snapshot, toDiffSymbol, type UnseenSnapshot } from './snapshot.ts';
import { plainCode, withoutComments } from './words.ts';

/** What code that lets someone in, or turns them away, is written with. */
const CHECK =
  /\bthrow\b|\b40[13]\b|redirect|forbidden|auth(?!or(?!i[sz]))|session|token|jwt|csrf|\bcors|security|cookie|password|secret|credential|permission|\brole|admin|guard|(?:\blog|logged|\bsign|signed)_?in|\b(?:is|has|can|require|ensure|verify|check|assert)[A-Z_]\w*\s*\(|[!(]\s*[\w$.?]*\b(?:user|member|account|owner)(?:Id)?\b\s*(?:[)&|?]|[!=]=)/i;
/** What a component's markup shows only under a condition. */
const CONDITION =
  /\bv-(?:if|else-if|show)=(?:"[^"]*"|'[^']*')|\{(?:#if|:else if)[^}]*\}|\{[^{}<]*?(?:&&|\?(?![.?]))\s*[(<]/g;
const SCRIPT = /<script\b[^]*?<\/script>|^\s*---[^]*?\n---/g;
/** What is only shown: the text of an element, its classes, and the sentence of a message. */
const WORDING =
  /(?<=[^=]>)[^<>{}()=;&|]+(?=<\/)|\bclassName="[^"]*"|(?<=(?:Error\(|\bconsole\.\w+\(|\b(?:error|message):)\s*)(["'])\w+ (?:(?!\1).)*\1/g;
const REQUEST = /\bawait\b|fetch/i;
const IMPORT = /^\s*import\b[^;'"]*['"][^'"\n]*['"]/gm;

/** `records` are those of one file, with an owner before what it holds. */
export function unseenIn(records: SymbolRecord[], text: string, unseen: Map<SymbolId, Unseen>): UnseenSnapshot[] {
  const inside = groupBy(records, (record) => record.parent);
  const found = new Map<SymbolId, Unseen>();
  // The code around a handler registers it, and with it its guards.
  for (const { id, kind } of records.toReversed()) {
    const held = (inside.get(id) ?? []).filter(
      (it) => kind === 'class' || kind === 'variable' || it.anonymous || it.inline,
    );
    const all = [unseen.get(id), ...held.map((it) => found.get(it.id))].filter((it) => it !== undefined);
    if (all[0]) found.set(id, { why: all[0].why, hasEffects: all.some(({ hasEffects }) => hasEffects) });
  }
  // What is written inside such code runs for it, even where a rule knows it as an effect or a listener.
  const byId = new Map(records.map((it) => [it.id, it]));
  for (const { id, kind, parent = '' } of records) {
    const [around, owner] = [found.get(parent), byId.get(parent)];
    const isPart = owner && isFunctionKind(kind) && isFunctionKind(owner.kind);
    // A tool may take its guards from a setting.
    const isSetting = kind === 'variable' && owner?.kind === 'module' && around?.why.by === 'tool';
    if (around && (isPart || isSetting) && !found.has(id)) found.set(id, { why: around.why, hasEffects: false });
  }
  return records.flatMap((record) => {
    const { id, name, kind, file, startLine: line } = record;
    const { why, hasEffects = false } = found.get(id) ?? {};
    if (!why) return [];
    const code = withoutComments(ownCode(record, inside.get(id) ?? [], text)).replace(WORDING, '');
    const decides =
      isFunctionKind(kind) &&
      /^(?:Promise<)?boolean\b| is /.test(record.contract?.returnType ?? '') &&
      CHECK.test(`${name}(`);
    return {
      id,
      name,
      kind,
      file,
      line,
      hash: hashOf(code),
      matters: hasEffects || decides || CHECK.test(code),
      why: plain(why),
    };
  });
}

/** Components that could not be read, and the like, of which only the text is known. */
export function unreadCode({ unread }: Usage): UnseenSnapshot[] {
  return unread.files
    .filter(
      ({ path, language, absence }) => language === 'code' && !absence && !isScript(path) && !isConventionalTest(path),
    )
    .map(({ path: file, text }) => {
      const scripts = text.match(SCRIPT)?.join('\n') ?? (isProse(file) ? '' : text);
      const checks = (text.replace(SCRIPT, '').match(CONDITION) ?? []).filter(
        (it) => CHECK.test(it) || /\buser\b/i.test(it),
      );
      const code = [withoutComments(scripts).replace(IMPORT, '').replace(WORDING, ''), ...checks].join('\n');
      const why = { file, line: 1, reason: 'this file is not indexed' };
      const matters = checks.length > 0 || CHECK.test(code) || REQUEST.test(code);
      return { id: moduleId(file), name: '<module>', kind: 'module', file, line: 1, hash: hashOf(code), matters, why };
    });
}

export function unjudgedChanges(before: Snapshot, after: Snapshot): BehaviourChange[] {
  const [was, is] = [before, after].map(({ unseen }) => new Map(unseen.map((it) => [it.id, it])));
  const [old, now] = [before, after].map(({ symbols }) => new Map(symbols.map((it) => [it.id, it.hash])));
  // A function that is renamed, or numbered anew, stays what it was as long as it stays in its file and is no export.
  const exported = new Set([...before.symbols, ...after.symbols].filter((it) => it.isExported).map(({ id }) => id));
  const keyOf = ({ id, file, hash }: UnseenSnapshot): string => `${exported.has(id) ? id : file}\0${hash}`;
  const [oldKeys, newKeys] = [new Set(before.unseen.map(keyOf)), new Set(after.unseen.map(keyOf))];
  const changed = [...new Map([...(was ?? []), ...(is ?? [])]).values()].filter((symbol) => {
    const [a, b] = [was?.get(symbol.id), is?.get(symbol.id)];
    if (!a?.matters && !b?.matters) return false;
    if (a && b && a.hash === b.hash) return false;
    const isSameCode = !(a && b) && old?.has(symbol.id) === true && old.get(symbol.id) === now?.get(symbol.id);
    return !isSameCode && !((!a || newKeys.has(keyOf(a))) && (!b || oldKeys.has(keyOf(b))));
  });
  return changed.map((symbol) => ({ kind: 'not_judged', symbol: toDiffSymbol(symbol), why: symbol.why }));
}

/** Without its imports, and without what it declares, each of which is compared by itself. */
function ownCode({ start, end, kind }: SymbolRecord, children: SymbolRecord[], text: string): string {
  let [code, at] = ['', start];
  for (const child of children.filter((it) => kind === 'module' || isFunctionKind(it.kind) || it.kind === 'class')) {
    if (child.start < at) continue;
    code += text.slice(at, child.start);
    at = child.end;
  }
  const rest = code + text.slice(at, end);
  return kind === 'module' ? rest.replace(IMPORT, '').replace(/\b(?:export|const|let|var)\b/g, '') : rest;
}

function hashOf(code: string): string {
  return createHash('sha1').update(plainCode(code)).digest('base64').slice(0, 12);
}

function plain({ file, line, reason, fix }: OutOfSight): OutOfSight {
  return { file, line, reason, fix };
}
