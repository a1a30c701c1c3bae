// Previewing and applying are separate calls, so that a client can let a model look freely and ask before it writes.
import { createHash } from 'node:crypto';
import { z } from 'zod';
import { ChainMapError, type EditOperation, type EditPreview, type Inspection } from '../index.ts';
import { renderApplied, renderPreview, renderUndone, renderWarnings } from '../text/edits.ts';
import { limitOf, someLines } from '../text/limits.ts';
import { defineTool, forTool, type Tool, verbose } from './tool.ts';

const KEPT_PREVIEWS = 50;

type Previews = Map<string, EditPreview>;

// One flat shape is shorter than a union. The facade checks which fields go with which `op`.
const operation = z.object({
  op: z.enum(['rename', 'move', 'signature', 'inline', 'extract', 'delete', 'create', 'modify', 'replace', 'inspect']),
  symbol: z.string().optional(),
  to: z.string().optional(),
  file: z.string().optional(),
  parameters: z.array(z.string()).optional(),
  startLine: z.number().optional(),
  endLine: z.number().optional(),
  name: z.string().optional(),
  text: z.string().optional(),
  find: z.string().optional(),
  force: z.boolean().optional(),
  breaking: z.boolean().optional(),
});

/** The tools of one server, which share its previews. */
export function editTools(readOnly: boolean): Tool[] {
  const previews: Previews = new Map();
  return [previewEdit(previews, readOnly), applyEdit(previews), undoEdit];
}

function previewEdit(previews: Previews, readOnly: boolean): Tool {
  return defineTool({
    name: 'preview_edit',
    description:
      'Type-checks an edit and gives its diff; writes nothing. rename(symbol,to), move(symbol|file,to), signature(symbol,parameters: the new list; "a" keeps, "b:type=value" adds), inline(symbol), extract(file,startLine,endLine,name), delete(symbol|file), create(file,text), modify(symbol,text), replace(file,find,text), inspect(symbol). force: accept unproved uses. breaking: change published API.',
    input: { operations: z.array(operation), verbose },
    async run(map, { operations, verbose: isFull }, run) {
      const preview = await map.edit.preview(operations as EditOperation[], run);
      const next = readOnly ? 'This server is read-only.' : `apply_edit writes it: preview=${keep(previews, preview)}`;
      const warnings = renderWarnings(preview.warnings, isFull).map((warning) => `warning: ${warning}`);
      // What to do next comes before the diff, which may run to several pages.
      const verdict = renderPreview({ ...preview, diff: '' }, next, isFull).trim();
      const inspections = preview.inspections.map((it) => renderInspection(it, isFull));
      return [forTool([verdict, ...warnings].join('\n')), ...inspections, preview.diff].join('\n');
    },
  });
}

function applyEdit(previews: Previews): Tool {
  return defineTool({
    name: 'apply_edit',
    description: 'Writes exactly what preview_edit showed, or nothing.',
    input: { preview: z.string() },
    writes: true,
    async run(map, { preview: id }, run) {
      const preview = previews.get(id);
      if (!preview) throw new ChainMapError('invalid_argument', `There is no preview "${id}". Call preview_edit.`);
      return forTool(renderApplied(await map.edit.apply(preview, run)), false);
    },
  });
}

const undoEdit = defineTool({
  name: 'undo_edit',
  description: 'Reverts a transaction (default: the last), unless that would lose later work.',
  input: { transaction: z.string().optional() },
  writes: true,
  run: async (map, { transaction }, run) =>
    forTool(renderUndone(await map.edit.rollback(transaction, run)).join('\n'), false),
});

/** The id depends on the content, so every page of one preview gives the same. */
function keep(previews: Previews, preview: EditPreview): string {
  const content = JSON.stringify([preview.operations, preview.files]);
  const id = createHash('sha256').update(content).digest('hex').slice(0, 12);
  previews.delete(id);
  previews.set(id, preview);
  for (const old of [...previews.keys()].slice(0, -KEPT_PREVIEWS)) previews.delete(old);
  return id;
}

function renderInspection({ id, source, references }: Inspection, isFull: boolean | undefined): string {
  const places = references.map(({ file, line }) => `${file}:${line}`);
  return `${id}\n${source}\nReferences: ${forTool(someLines(places, limitOf(isFull), '').join(', ')) || 'none'}`;
}
