// Angular's classes, which register nothing by being declared, and whose methods it calls by known names.
import type { FileFacts } from '../../model/facts.ts';
import type { SymbolId } from '../../model/symbols.ts';

const DECORATOR = /^(?:Component|Directive|Pipe)$/;
/** The interfaces that ask for nothing but these methods. */
const INTERFACE =
  /^(?:On(?:Changes|Init|Destroy)|DoCheck|After(?:Content|View)(?:Init|Checked)|PipeTransform|ControlValueAccessor)$/;
export const CALLED_BY_ANGULAR =
  /^(?:ng[A-Z]\w+|transform|writeValue|registerOn\w+|setDisabledState|validate|can(?:Activate|Deactivate)\w*)$/;

/** The components, directives and pipes of a file, each with the number of those interfaces that it names. */
export function angularClasses({ names, symbols }: FileFacts): Map<SymbolId, number> {
  const classes = new Map<SymbolId, number>();
  const used = names.references.flatMap(([from, target]) => {
    const [origin, name = ''] = names.targets[target] ?? [];
    const symbol = symbols[from];
    return String(origin).startsWith('@angular/') && symbol?.kind === 'class' ? [{ id: symbol.id, name }] : [];
  });
  for (const { id } of used.filter(({ name }) => DECORATOR.test(name))) {
    const interfaces = used.filter((it) => it.id === id && INTERFACE.test(it.name));
    classes.set(id, new Set(interfaces.map(({ name }) => name)).size);
  }
  return classes;
}
