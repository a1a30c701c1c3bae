// Packages that compute, render or log for debugging, and so have no outcome to report.
// One that can reach a disk, a network or another process does not belong here, however rarely it does.
import type { LibraryRules } from '../../model/rules.ts';

const NODE =
  'assert async_hooks buffer console crypto os path perf_hooks querystring stream string_decoder timers tty url util zlib';

const PACKAGES = `
  zod joi @hapi/joi yup ajv ajv-formats valibot superstruct typebox @sinclair/typebox class-validator class-transformer validator envalid
  date-fns date-fns-tz @date-fns/* dayjs moment moment-timezone luxon ms chrono-node cron-parser
  uuid nanoid ulid cuid @paralleldrive/cuid2 bcrypt bcryptjs argon2 jsonwebtoken jwt-decode crypto-js @noble/*
  big.js bignumber.js decimal.js semver compare-versions bytes
  ramda remeda immer immutable deepmerge fast-deep-equal lru-cache invariant tiny-invariant ts-pattern neverthrow reflect-metadata tslib core-js
  slug slugify pluralize change-case camelcase @sindresorhus/slugify escape-html html-escaper jsesc he diff fuse.js sanitize-filename sanitize-html dompurify xss
  marked markdown-it handlebars mustache superjson devalue ufo js-yaml yaml json5 jsonc-parser papaparse csv-parse csv-stringify fast-xml-parser xml2js pako
  katex turndown iconv-lite sqlstring tldts bowser ua-parser-js @braintree/sanitize-url @casl/ability
  qs query-string cookie content-disposition mime mime-types minimatch picomatch micromatch ipaddr.js form-data
  http-status http-status-codes http-errors @hapi/boom
  chalk picocolors kleur colors debug dotenv dotenv-expand
  react-dom react-is prop-types classnames clsx tailwind-merge class-variance-authority styled-components @emotion/* polished color chroma-js
  @radix-ui/* @headlessui/react @mui/* @mantine/core @floating-ui/* @tabler/icons-react @heroicons/react lucide-react react-icons @fortawesome/* framer-motion react-i18next`;

export const inert: LibraryRules = {
  name: 'inert',
  packages: ['global', ...NODE.split(' ').map((name) => `node:${name}`), ...PACKAGES.trim().split(/\s+/)],
};
