// How a framework that goes by the paths of files and the names of their exports is described.
// A row gives its roots, the roles of its files, and which exports answer or run before. The family gives each file its
// URL and layouts once values have settled, and its scans emit ordinary routing rows.
import type { Cell, FlowBuilder, FlowReader, Unit } from '../../../flow/api.ts';
import type { ConfigValue } from '../../../model/apps.ts';
import type { EntryCategory } from '../../../model/behaviour.ts';
import type { Path, ProjectInfo, Source } from '../../../model/rules.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import type { Slot } from '../../engine/sources.ts';
import type { Coverage } from '../routing/router-rows.ts';

export interface FileRouting {
  /** A folder is an application's root if its manifest depends on one of these, or it has the `config`. */
  packages: string[];
  /** The name of the file of settings, without its extension. */
  config?: RegExp;
  /** The roots, where the above does not tell. */
  roots?(project: ProjectInfo): string[];
  /** The folders that roles name, relative to the root. A file hides one of the same name in a later folder. */
  folders?(app: AppFolder): Record<string, string[]>;
  /** A file's path under its folder without the extension, or undefined if the framework does not look at it. */
  stem?(name: string, app: AppFolder): string | undefined;
  /** What all URLs start with. */
  base?(app: Application): string | undefined;
  /** A file has the first that fits it. */
  roles: Role[];
  /** What `list`, `revise` and `around` need to know of each file's content. */
  summary?: Summary<unknown>;
  /** Files that get their role from somewhere else than their name, such as a list of routes. */
  list?(app: Application): RouteFile[];
  /** What a file is once its content has been looked at. */
  revise?(file: RouteFile, app: Application, all: RouteFile[]): RouteFile[];
  /** The URL of a place, with `:name`, `*` and `{/optional}`. Undefined if it has none. By default `bracketUrl`. */
  url?(place: string): string | undefined;
  /** The files whose `wraps` run before a file's answers, outermost first. `usual` goes by `parents`, or by places. */
  around?(inner: RouteFile, usual: RouteFile[], app: Application, all: RouteFile[]): RouteFile[];
  /** Calls that make one function out of several, which run in the order of `steps`. */
  chains?: { call: Path | Path[]; steps: Source | Source[] }[];
}

/** It is worked out in each file's own task, so only an edit that changes it has the whole plan made again. */
export interface Summary<Data> {
  /** Whether the file may have one, by its facts alone. By default any may. */
  concerns?(unit: Unit): boolean;
  /** Plain data, once values have settled. */
  of(flow: FlowReader, path: string): Data | undefined;
}

/** What is known of an application without its code. */
export interface AppFolder {
  /** Empty for the project's own folder. */
  root: string;
  project: ProjectInfo;
  /** The value of a setting in the `config`, such as `future.v3_routeConfig`, or each of a list. */
  setting(name: string): ConfigValue[];
  /** Its text. One that depends on the environment has none. */
  text(name: string): string | undefined;
  /** The indexed files outside tests under a folder, relative to it. The folder is relative to the root. */
  filesIn(folder: string): string[];
}

export interface Application extends AppFolder {
  /** Values have settled, but nothing has been guessed yet. */
  flow: FlowReader;
  summaryOf<Data>(summary: Summary<Data>, path: string): Data | undefined;
}

export interface Role {
  /** One of `folders`. By default the root. */
  in?: string;
  /** Tested against a file's stem. The group `place` says where it is among the routes, and `method` what it answers. */
  name?: RegExp;
  /** Files of one name in several folders all count. */
  isAdditive?: boolean;
  /** What its URLs start and end with. */
  prefix?: string;
  suffix?: string;
  /** What answers a request for its place. */
  answers?: Answer[];
  /** What runs before the `nested` answers at its place and below: a layout. */
  wraps?: Wrap[];
  /** What runs before every route of the application: by the order of roles, then of folders, then of names. */
  middleware?: Middleware[];
  /** Entry points that are no routes. */
  hooks?: Hook[];
  /** The other exports that the framework reads. `*` is all. Any export that the role does not name may be unused. */
  reads?: string[];
}

export interface RouteFile {
  path: string;
  role: Role;
  /** Such as `(shop)/carts/[id]`. Empty at the top. */
  place: string;
  /** Without the application's base. Undefined if it answers nothing. */
  url: string | undefined;
  /** It replaces the method of its answers. */
  method?: string | undefined;
  /** The paths of the files that it is nested in, outermost first, where places do not tell. */
  parents?: string[];
}

/** Functions that the framework finds in a file. A list of them is one step for each. */
export interface Run {
  /** The first of these that there is. `Page.load` is a field of an export, and `actions.*` each field in turn. */
  export?: string | string[];
  /** For what `export` cannot say: one slot for each step. `path` need not be the file that is being scanned. */
  pick?(file: FileScan, path: string): Slot[];
  /** What its steps are called after their file, for a `pick`. Two that have one name in one file are one step. */
  name?: string;
  /** What its parameters get, such as `<next>.NextApiResponse#`. Only for an `export`. */
  given?: (Path | ((flow: FlowBuilder) => Cell) | undefined)[];
  /** Steps of a lower stage run first, as all loads do before any component. 0 by default. */
  stage?: number;
  /** It runs for some of the requests only. */
  isConditional?: boolean;
  /** How it is called, as `library:name` among the rows of access. By default as its library's other steps are. */
  protocol?: string;
  /** It does nothing on the server before the steps that are `isBeside` have ended. */
  waits?(flow: FlowReader, found: { name: string; slots: Slot[] }): boolean;
}

export interface Answer extends Run {
  method: string;
  /** The protocol of the steps that its export has before the handler. */
  before?: string;
  /** Layouts run before it. */
  nested?: boolean;
  /** It is `nested` and `returns`, and all such answers at one URL are one route, whose handler is the last. */
  page?: boolean;
  /** What it returns is sent. */
  returns?: boolean;
  /** What follows the path in the label, such as `?/save`. `key` is what `*` stands for in the `export`. */
  query?(key: string, at: RouteFile): string;
  /** For a server function, whose URL is the framework's own affair: its whole label. */
  label?(key: string, at: RouteFile): string;
}

export interface Wrap extends Run {
  /** It runs for routes of this method only. */
  method?: string;
  /** It runs for pages only. */
  forPages?: boolean;
  /** It starts together with the later steps, unless they all wait. */
  isBeside?: boolean;
}

export interface Middleware extends Run {
  /** The paths that it runs for. By default all. */
  matches?(flow: FlowReader, path: string): Coverage;
}

export interface Hook extends Run {
  /** By default the library's name and the export's. `{place}` and `{key}` are filled in. */
  label?: string | ((key: string, at: RouteFile) => string);
  category?: EntryCategory;
  needsOutcome?: boolean;
}
