// Checked against the types of winston 3.19.0, pino 10.4.0, log4js 6.9.1, @types/bunyan 1.8.11.
// Nothing in a logging API tells a record of business from a debugging aid, so only what is named for auditing counts.
// Recognised: a level, logger or log file named for auditing.
// Not recognised: every other log, on purpose.
import type { LibraryRules } from '../../model/rules.ts';

const AUDIT = '[Aa]udit|AUDIT';
const record = { category: 'business_log', target: 'audit', operation: '{member}' } as const;

export const auditLogs: LibraryRules = {
  name: 'audit-logs',
  sorts: [
    {
      sort: 'transport',
      path: ['<winston>.transports.*()', '<winston-daily-rotate-file>()'],
      name: '{arg0.filename|member}',
    },
    { sort: 'logger', path: '<winston>.createLogger()', name: '{arg0.defaultMeta.*}' },
    {
      sort: 'logger',
      path: ['<winston>.loggers.{get,add}()', '<log4js>.getLogger()', '<@nestjs/common>.Logger()'],
      name: '{arg0}',
    },
    { sort: 'logger', path: ['<pino>()', '<pino>.pino()', '<bunyan>.createLogger()'], name: '{arg0.name}' },
    { sort: 'logger', path: ['<winston>', '<winston>.Logger#', '<pino>.Logger#'] },
    { sort: 'logger', path: '$logger.child()', name: '{arg0.*}' },
    // One of several transports may be a file for audits while the others take everything else.
    { sort: 'fileLogger', path: '<winston>.createLogger()', name: '{arg0.transports}' },
  ],
  effects: [
    { ...record, call: '$logger.audit' },
    { ...record, call: '$logger.log', when: { '{arg0.level|arg0}': '^audit$' } },
    { ...record, call: '$logger.{log,info,notice,warn,error}', when: { '{name}': AUDIT } },
    {
      ...record,
      call: '$fileLogger.{log,info,notice,warn,error}',
      when: { '{name}': AUDIT },
      unless: { '{name}': `^(?!.*(${AUDIT}))` },
    },
  ],
};
