// The operations that bring text of their own: create, modify and replace.
import { originalText } from '../../compiler/components/translation.ts';
import { lostDeclarations } from '../../compiler/editing/replacement.ts';
import type { TextEdit } from '../../compiler/editing/state.ts';
import { isWrittenAsCode } from '../../compiler/editing/written.ts';
import { rangeOf } from '../../compiler/symbols/records.ts';
import { ChainMapError, EditConflictError, VerificationError } from '../../model/errors.ts';
import { escapeRegExp, lineFinder } from '../../model/plain-text.ts';
import type { Draft } from './draft.ts';
import { withLineEndsOf } from './files.ts';
import { refuseIfAny } from './problems.ts';

const QUOTED_CHARACTERS = 80;

export function create(draft: Draft, { file, text }: { file: string; text: string }): string {
  const path = draft.files.locate(file);
  draft.create(path, text);
  affectDependents(draft, path);
  // The new file may take an import from a file of the same name with another extension, or from a folder.
  const stem = path.replace(/\.[^./]+$/, '');
  const rivals = [...draft.state.texts.keys()].filter(
    (it) => it.startsWith(`${stem}.`) || it.startsWith(`${stem}/index.`),
  );
  draft.affect(draft.imports.dependentsOf(rivals));
  return `Create ${path}`;
}

export function modifySymbol(draft: Draft, { symbol, text }: { symbol: string; text: string }): string {
  const target = draft.target(symbol);
  const { id, file, start, end } = target;
  if (target.entry.kind !== 'module' && !isWrittenAsCode(rangeOf(target.entry))) {
    throw new VerificationError(`${id} is markup, and not a declaration. Change it with "replace".`);
  }
  replace(draft, { file: file.path, start, end, text });
  const { source } = draft.state.file(file.path);
  const now = originalText(source);
  const lost = lostDeclarations(target, source, end + now.length - originalText(file.source).length);
  refuseIfAny(
    `${id} cannot be modified. Give its whole declaration, under the same name and with its "export":`,
    lost.map((it) => ({
      file: file.path,
      line: lineFinder(now)(start),
      message: `the new text does not ${it}`,
    })),
  );
  return `Modify ${id}`;
}

export function modifySpan(draft: Draft, { file, start, end, text }: TextEdit): string {
  const path = draft.files.locate(file);
  const old = draft.files.textOf(path);
  if (![start, end].every(Number.isInteger) || start < 0 || start > end || end > old.length) {
    throw new ChainMapError(
      'invalid_argument',
      `${start} to ${end} is no span of ${path}, whose length is ${old.length}.`,
    );
  }
  const split = [start, end].find(
    (at) => at > 0 && /^(?:\r\n|[\ud800-\udbff][\udc00-\udfff])/.test(old.slice(at - 1, at + 1)),
  );
  if (split !== undefined) {
    throw new ChainMapError('invalid_argument', `Offset ${split} of ${path} is inside a character or a line end.`);
  }
  replace(draft, { file: path, start, end, text });
  return `Modify ${path}`;
}

export function replaceText(draft: Draft, { file, find, text }: { file: string; find: string; text: string }): string {
  const path = draft.files.locate(file);
  // Whoever wrote `find` may not have seen which line ends the file has.
  const pattern = escapeRegExp(find).replace(/\r?\n/g, String.raw`\r?\n`);
  const found = [...draft.files.textOf(path).matchAll(new RegExp(pattern, 'g'))];
  const [only] = found;
  if (!only || found.length > 1) {
    const wanted = JSON.stringify(find.length > QUOTED_CHARACTERS ? `${find.slice(0, QUOTED_CHARACTERS)}…` : find);
    throw new EditConflictError(`${wanted} occurs ${found.length} times in ${path}, not once.`, [path]);
  }
  return modifySpan(draft, { file, start: only.index, end: only.index + only[0].length, text });
}

function replace(draft: Draft, edit: TextEdit): void {
  // Asked before as well as after, since the edit may be what removes a global declaration.
  affectDependents(draft, edit.file);
  draft.apply([{ ...edit, text: withLineEndsOf(draft.files.textOf(edit.file), edit.text) }], { isRename: false });
  affectDependents(draft, edit.file);
}

function affectDependents(draft: Draft, path: string): void {
  draft.mayChangeTypes = true;
  if (draft.state.texts.has(path)) draft.affect(draft.imports.dependentsOf([path]));
  else draft.warnings.push({ file: path, line: 1, message: 'not checked: it is not one of the source files' });
}
