import { ChainMapError } from '../model/errors.ts';
import type { FileFacts } from '../model/facts.ts';
import { emptyFlow } from '../model/flow-facts.ts';
import { emptyNames } from '../model/name-facts.ts';
import { bindAutoImports } from './auto-imports/bind.ts';
import { handleOf, type ProgramIds } from './client/handles.ts';
import { type Pending, type Question } from './client/questions.ts';
import { boundNames } from './components/angular/names.ts';
import { isTranslated } from './components/translate.ts';
import { originalText, translationOf } from './components/translation.ts';
import { fieldFacts } from './field-facts.ts';
import { lowerFile } from './lower/index.ts';
import { mentionsIn } from './mentions.ts';
import { importFacts, nameFacts } from './names/facts.ts';
import { opaqueSurface, surfaceOf } from './names/surface.ts';
import { readNames } from './names/walk.ts';
import type { CompiledFile, CompilerSession } from './session.ts';
import { Fingerprints, hashOf } from './symbols/fingerprint.ts';
import { addReturnTypes, moduleRecord, symbolRecords } from './symbols/records.ts';
import { buildSymbolTable } from './symbols/table.ts';

/** What walking a file gives. Nothing in it holds the tree. */
interface Walked {
  /** Without hints, inferred types and syntax errors. */
  facts: FileFacts;
  returnTypes: Question<void>[];
  memberNames: string[];
}

/**
 * Reduces a file to its facts: walks it now, and leaves what only the checker knows to `session.questions`.
 * A file that cannot be analysed gives an empty module and a warning.
 */
export function extractFile(file: CompiledFile, session: CompilerSession, isTest: boolean): Pending<FileFacts> {
  try {
    return complete(walk(file, session, isTest), file.program, session);
  } catch (error) {
    return giveUp.bind(undefined, error, file.path, isTest, session);
  }
}

function walk(file: CompiledFile, session: CompilerSession, isTest: boolean): Walked {
  const { path, source } = file;
  const table = buildSymbolTable(source, path);
  session.noteMembers(path, table);
  const found = readNames(source, table);
  const automatic = bindAutoImports(path, found, session.autoImports);
  const fingerprints = new Fingerprints(source, path, table);
  const names = { ...nameFacts(file, table, found), ...(automatic && { automatic }) };
  const symbols = symbolRecords({ file, table, fingerprints, names, environment: found.environment });
  const imports = importFacts(file, found);
  const surface = surfaceOf(file, table, found, fingerprints);
  const lowered = lowerFile(source, table, automatic);
  const facts = { path, isTest, symbols, imports, names, flow: { ...lowered.facts, hints: [] } };
  const warnings = unreadParts(file);
  const mentions = mentionsIn(originalText(source), facts, boundNames(path, translationOf(source)));
  if (warnings.length > 0) mentions.isPartlyRead = true;
  const returnTypes = addReturnTypes(symbols, table, file.program);
  if (returnTypes.length + lowered.questions.length === 0) surface.asksNothing = true;
  return {
    facts: { ...facts, mentions, ...fieldFacts(source, table, path), surface, warnings },
    returnTypes,
    memberNames: lowered.questions.map(handleOf),
  };
}

function unreadParts({ source }: CompiledFile): string[] {
  const translation = translationOf(source);
  return (
    translation?.problems.map(
      ({ offset, reason }) => `line ${translation.lineAt(offset)}: not read in full: ${reason}`,
    ) ?? []
  );
}

function complete(walked: Walked, program: ProgramIds, session: CompilerSession): Pending<FileFacts> {
  const { facts } = walked;
  const { questions, hints } = session;
  const types = questions.ask(walked.returnTypes);
  const members = questions.ask([hints.find(walked.memberNames, program)]);
  const warnings = session.syntaxErrors(facts.path);
  return () => {
    try {
      types();
      facts.flow.hints = members()[0]?.map((member) => hints.hintOf(member, program)) ?? [];
      const errors = warnings();
      facts.warnings.push(...errors);
      // After a syntax error, a template may have been taken for part of a script.
      if (errors.length > 0 && isTranslated(facts.path)) facts.mentions.isPartlyRead = true;
      return facts;
    } catch (error) {
      return giveUp(error, facts.path, facts.isTest, session);
    }
  };
}

function giveUp(error: unknown, path: string, isTest: boolean, session: CompilerSession): FileFacts {
  if (error instanceof ChainMapError && error.code === 'compiler') throw error;
  // This asks the compiler, so it throws if the compiler and not the file is at fault.
  const warnings = session.syntaxErrors(path)();
  return emptyFacts(session.file(path), isTest, [`line 1: not analysed: ${reasonOf(error)}`, ...warnings]);
}

function emptyFacts(file: CompiledFile, isTest: boolean, warnings: string[]): FileFacts {
  const { path, source } = file;
  const symbols = [moduleRecord(file, hashOf(source.text))];
  return {
    path,
    isTest,
    symbols,
    imports: [],
    mentions: isTranslated(path) ? { isPartlyRead: true } : {},
    names: emptyNames(),
    flow: emptyFlow(),
    surface: opaqueSurface(source.text),
    warnings,
  };
}

function reasonOf(error: unknown): string {
  if (error instanceof RangeError && error.message.includes('call stack')) return 'the code is nested too deeply';
  return (error instanceof Error ? error.message : String(error)).split('\n')[0] ?? '';
}
