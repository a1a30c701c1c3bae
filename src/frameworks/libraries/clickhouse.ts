// Checked against the types of @clickhouse/client 1.25.0.
import type { LibraryRules } from '../../model/rules.ts';
import { runsSql } from '../families/tables/templates.ts';

export const clickhouse: LibraryRules = {
  name: 'clickhouse',
  sorts: [
    { sort: 'client', path: ['<@clickhouse/client*>.createClient()', '<@clickhouse/client*>.ClickHouseClient#'] },
  ],
  effects: [
    { call: '$client.insert', category: 'data_mutation', target: '{arg0.table}', operation: 'INSERT' },
    ...runsSql('$client.{query,command,exec}', 'arg0.query'),
  ],
};
