import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { ChainMap, type OpenOptions } from '../chain-map.ts';
import { letThreadsTuneEngine, tuneEngineForIndexing } from '../launch/engine.ts';
import { throwIfCancelled } from '../model/errors.ts';
import type { IndexReport } from '../model/index-report.ts';
import { configProblemsIn, type ProgressEvent, type RunOptions } from '../model/progress.ts';
import { EXIT_CODES } from './failure.ts';
import type { GlobalFlags } from './options.ts';
import { createProgressDisplay, type ProgressDisplay } from './progress.ts';
import { writeJson, writeText } from '../text/terminal.ts';

/** How long cancelled work may take to stop by itself. */
const CANCEL_GRACE_MS = 2000;

/** What a command works with. */
export interface Session {
  map: ChainMap;
  flags: GlobalFlags;
  /** Spread into every facade call, for Ctrl+C and the progress bar. */
  run: RunOptions;
  /** The configs that could not be read in full, so far. */
  configProblems: ReadonlySet<string>;
  /** Prints the answer as JSON under `--json`, and otherwise the text or the lines that `render` makes of it. */
  print: <Answer>(answer: Answer, render: (answer: Answer) => string | string[]) => void;
  /** Prints text that is already harmless, no faster than the reader takes it. */
  printPieces: (pieces: Iterable<string>) => Promise<void>;
  /** Goes to stderr once, unless `--quiet`. */
  warn: (message: string) => void;
  /** The same, for what is no warning. */
  tell: (message: string) => void;
}

type Work = (session: Session) => Promise<void>;
type Terminal = Omit<Session, 'map'>;

/** Opens the project that the global flags name, runs `work`, and closes it. */
export function withSession(command: Command, work: Work): Promise<void> {
  // No question is asked twice, so the cache is not worth loading.
  return openAndRun(command, work, () => ({ cacheTtlMs: 0 }));
}

/** For a command that stays: the index is kept current in the background. Only with `onUpdate` is that shown. */
export function withWatchSession(
  command: Command,
  work: Work,
  onUpdate?: (report: IndexReport, terminal: Terminal) => void,
): Promise<void> {
  return openAndRun(command, work, (terminal) => ({
    watch: {
      onWarning: terminal.warn,
      ...(onUpdate && { onProgress: terminal.run.onProgress, onUpdate: (report) => onUpdate(report, terminal) }),
    },
  }));
}

async function openAndRun(
  command: Command,
  work: Work,
  optionsFor: (terminal: Terminal) => OpenOptions,
): Promise<void> {
  const flags = command.optsWithGlobals<GlobalFlags>();
  const progress = createProgressDisplay(flags);
  const signal = cancelOnInterrupt(progress);
  try {
    const configProblems = new Set<string>();
    const output = createOutput(flags, progress, configProblems);
    const onProgress = followProgress(progress, output.warn, configProblems);
    const terminal = { flags, run: { signal, onProgress }, ...output };
    const options = { db: flags.db, findRoot: flags.project === undefined, ...optionsFor(terminal) };
    const map = await ChainMap.open(flags.project ?? process.cwd(), options);
    try {
      await work({ map, ...terminal });
    } finally {
      await map.close();
    }
  } catch (error) {
    // Ctrl+C also kills the compiler's process, and that failure can arrive before the signal does.
    await hearPendingSignals();
    throwIfCancelled(signal);
    throw error;
  } finally {
    progress.clear();
  }
}

function followProgress(
  progress: ProgressDisplay,
  warn: Session['warn'],
  configProblems: Set<string>,
): (event: ProgressEvent) => void {
  let isTuned = false;
  return (event) => {
    progress.show(event);
    for (const problem of configProblemsIn(event)) {
      configProblems.add(problem);
      warn(problem);
    }
    if (event.stage !== 'index' && event.stage !== 'recover') return;
    if (event.status === 'started') letThreadsTuneEngine();
    // Not sooner: with other flags Node cannot use its cache of compiled modules, and a thread starts slowly.
    if (event.status === 'progress' && !isTuned) {
      isTuned = true;
      tuneEngineForIndexing();
    }
    for (const warning of (event.details?.warnings ?? []) as string[]) warn(warning);
  };
}

/** Signals are heard when the event loop polls, which a timer alone does not wait for. */
async function hearPendingSignals(): Promise<void> {
  await sleep(10);
  await nextTurn();
}

function createOutput(
  flags: GlobalFlags,
  progress: ProgressDisplay,
  configProblems: Set<string>,
): Omit<Session, 'map' | 'flags' | 'run'> {
  const told = new Set<string>();
  const tell = (message: string): void => {
    progress.clear();
    if (!flags.quiet && !told.has(message)) writeText(process.stderr, `${message}\n`);
    told.add(message);
  };
  return {
    configProblems,
    print(answer, render) {
      progress.clear();
      if (flags.json) return writeJson(withConfigProblems(answer, [...configProblems]));
      const text = [render(answer)].flat().join('\n');
      writeText(process.stdout, text === '' || text.endsWith('\n') ? text : `${text}\n`);
    },
    async printPieces(pieces) {
      progress.clear();
      for (const piece of pieces) {
        const error = await new Promise((resolve) => process.stdout.write(piece, resolve));
        if (error) return;
      }
    },
    tell,
    warn: (message) => tell(`warning: ${message}`),
  };
}

/** A program that reads only stdout has to hear of them too. A list has no place for them. */
function withConfigProblems(answer: unknown, configProblems: string[]): unknown {
  const isObject = typeof answer === 'object' && answer !== null && !Array.isArray(answer);
  return isObject && configProblems.length > 0 ? { configProblems, ...answer } : answer;
}

function cancelOnInterrupt(progress: ProgressDisplay): AbortSignal {
  const controller = new AbortController();
  process.once('SIGINT', () => {
    progress.clear();
    controller.abort();
    // The signal may be seen only after the command has finished.
    process.once('exit', () => (process.exitCode = EXIT_CODES.cancelled));
    setTimeout(() => process.exit(), CANCEL_GRACE_MS).unref();
  });
  return controller.signal;
}
