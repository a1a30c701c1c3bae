// `models` and `relations` rows: what the project says of its tables.
import type { Text } from '../../../model/rules.ts';
import type { ModelRule, RelationRule } from '../../../model/table-rules.ts';
import type { Match } from '../../engine/calls.ts';
import { entitiesAt } from './entities.ts';
import type { TableScan } from './entities.ts';
import { MODELS, RELATIONS } from './schema.ts';

export function scanModel(scan: TableScan, { model, table, alias, plural }: ModelRule, match: Match): void {
  const [tables, aliases] = [namesAt(scan, match, table), namesAt(scan, match, alias)];
  const [name, ...others] = namesAt(scan, match, model);
  // Code that many models share cannot say which has which table.
  if (name !== undefined && others.length === 0) scan.file.emit(MODELS, { name, table: tables[0], aliases, plural });
}

export function scanRelation(scan: TableScan, template: RelationRule, match: Match): void {
  const { file, orm } = scan;
  // A class has the relations of those that it extends.
  const models = entitiesAt(scan, match, template.model).flatMap(({ name, value }) =>
    value?.kind === 'class' ? file.flow.family(value).flatMap((each) => file.read.textsOf(each)) : name,
  );
  for (const field of namesAt(scan, match, template.field).filter((name) => /^\w+$/.test(name))) {
    const rule = JSON.parse(JSON.stringify(template).replaceAll('$field', field)) as RelationRule;
    if (file.matchesAt(match.call, orm.name, rule.call, rule).length === 0) continue;
    const [[target], [through], [onDelete], cascade] = [
      namesAt(scan, match, rule.target),
      namesAt(scan, match, rule.through),
      namesAt(scan, match, rule.onDelete),
      namesAt(scan, match, rule.cascade),
    ];
    for (const model of models)
      file.emit(RELATIONS, { library: orm.name, model, field, target, key: rule.key, through, onDelete, cascade });
  }
}

function namesAt(scan: TableScan, match: Match, text: Text | undefined): string[] {
  return [...new Set(entitiesAt(scan, match, text).map(({ name }) => name))];
}
