// The shape of a rule. A library is rows of data (model/rules.ts), and may have code for what rows cannot say:
//
//   prepare(feedback)   Once, before solving. Sets the hooks that add the flow which the library causes, through
//                       `feedback.flow`. What it returns is handed to `scan`.
//   scan(file, state)   After solving, for each file outside tests. It starts only from that file: `file.calls(…)`,
//                       `.libraryCalls`, `.frames`, `.classes`, `.module`. It may follow values with `file.flow`, but
//                       never lists the whole program, and cannot see what other scans found.
//                       It emits plain rows: `addEntry`, `addEffect`, `keep`, `pin`, what the families offer (`publish`
//                       and `subscribe` in channels/ends.ts, `addRoute`, `addUse` and `addMount` in routing/routers.ts),
//                       and rows of its own: `file.emit(KIND, row)`, where `const KIND = rowKind<Row>('library/name')`.
//   join(found)         After the scans. It sees rows and the project's documents, and no solver object. It reads
//                       `found.rows(KIND)`, and may `emit`, `keep`, pin, `warn` and `remove`.
//   finish(found)       A join that runs later, when routes have been assembled and so every entry point is a row.
//
// A hook runs in the task of some file, and after an edit only some tasks run again. That is exact as long as:
//   - No hook changes a map, a set or a variable that another task, a later run or a scan can see. Tasks share values
//     through `flow.slot`, and anything else through `flow.shared`. `CallNotes` carries notes on calls to a scan, and
//     `flow.local`, `flow.memo` and `flow.first` remember within one run of one task.
//   - Their keys are texts, the solver's objects or things that `prepare` made, never a `Hit`, a `Subject` or a fact.
//     Whoever reads a list runs again when it changes, so a key should be narrow.
//   - A hook does not read back what it wrote to another file's object, which arrives a step later. It watches.
//   - A native captures only the solver's objects and data that never changes, since it runs in its caller's task.
// `prepare` itself reads no file and no list of files, or any change to those would start the whole link anew. Such
// reads belong in `flow.onFile`. Of another file's function, read `fn.traits`: any edit to that file outdates `fn.facts`.
//
// A row is JSON: texts, symbol ids, frame numbers (`frame.id`), and `file.idOf(…)` for a value, a call or a sorted value
// that two files must agree on. Rows come back in the order of files, then of libraries, then of emission, so the same
// project always gives the same answer.
//
// After an edit, a scan or a join runs again only if something that it read has changed. Otherwise its rows are used
// again. That is exact as long as rules keep to these:
//   - No row is changed after it is emitted, and no list from `rows` either.
//   - Nothing is sorted by a frame's number or an id. Both depend on earlier edits, and only tell things apart.
//   - No cache of what was read outlives one scan or join, since its next user would not be noted as a reader. What
//     scans share is `derived(make)`, computed from the project's documents, or `Memos` held by `kept(make)`.
//     With `new Memos(reuseEqual)`, an answer that comes out the same again leaves its readers as they are.
//
// A scan runs for thousands of files, so it should begin with `file.calls(…)`, which is a lookup by member name.
// `file.matchesAt(call, …)` tests a call that following a value led to. A scan that reads `project.paths` or
// `flow.files()` runs again whenever a file is added, so it should first make sure that its file needs them.
// A helper with many clones is scanned again after an edit to any caller, so costly work on one site goes in `file.atSite`.
import type { LibraryRules, Path, ProjectInfo, SubscribeRule } from '../../model/rules.ts';
import type { FileRouting } from '../families/file-routes/rows.ts';
import type { AccessRules } from '../families/access/rules.ts';
import type { BindRule } from '../families/channels/consumers.ts';
import type { RequestRule } from '../families/requests/rules.ts';
import type { ServerRoute, ServerRules, ServerUse } from '../families/routing/server.ts';
import type { Feedback } from './feedback.ts';
import type { FileScan } from './file-scan.ts';
import type { Join } from './findings.ts';

/** It is used only if the project imports one of its packages. */
export interface Library<State = unknown> extends LibraryRules {
  /** Set by `withFileRoutes`, so that an edit can ask what a path would mean. */
  fileRouting?: FileRouting;
  /** Use it even if nothing imports its packages, as for a framework that goes by file names. */
  always?: boolean;
  /** The packages that the project runs on whether or not it imports them. With any, the library is used. */
  impliedPackages?(project: ProjectInfo, paths: readonly string[]): string[];
  /** The calls on its clients, where code and not rows gives their effects. Any that no rule matches is unmodelled. */
  clients?: Path[];
  /** Functions that return a handle for cancelling a callback. Any other result is taken to be a wrapper that runs it. */
  returnsHandle?: string[];
  /** Functions that give back elements of a list, so that a registry which returns through one is still recognised. */
  keepsElements?: string[];
  /** Functions that run the work that their argument describes, so that a helper which calls one is a wrapper. */
  runsArgument?: string[];
  routes?: (ServerRoute & { id?: string })[];
  uses?: ServerUse[];
  server?: ServerRules;
  subscribes?: (SubscribeRule & { id?: string })[];
  binds?: BindRule[];
  requests?: RequestRule[];
  access?: AccessRules;
  prepare?(feedback: Feedback): State;
  scan?(file: FileScan, state: State): void;
  /** For the rare rule that a test file matters to. */
  scanTest?(file: FileScan): void;
  join?(found: Join): void;
  finish?(found: Join): void;
}
