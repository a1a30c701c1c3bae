// The tools whose effect on a project's code is known. Any other may load files by their place.
// A name is that of a program, a package or a config file. One `*` in it stands for any text.

/** They read code, or have nothing to do with it. */
const INERT = `
  [ : awk basename cat cd chmod chown clear copy cp curl cut date del diff dirname do done echo else esac exit export false
  fi find for grep gzip head if jq kill ln ls mkdir mv open pkill printf pwd read rm rmdir rsync scp sed set sleep sort
  source ssh tail tar tee test then touch tr true unzip wc wget which while xcopy zip openssl mkcert
  git gh docker docker-compose compose podman kubectl helm make just psql mysql sqlite3 redis-cli python python3 pip cargo go
  gradle gradlew pod adb xcodebuild corepack nvm volta mise node-gyp node-pre-gyp prebuild* electron-rebuild
  rimraf del-cli del shx mkdirp make-dir cpy cpy-cli cpx cpx2 copyfiles ncp premove trash kill-port wait-on wait-port is-ci
  npm-run-all npm-run-all2 run-s run-p only-allow patch-package replace-in-file replace opener open-cli
  eslint* @eslint/* @typescript-eslint/* typescript-eslint prettier* biome @biomejs/* oxlint* oxfmt dprint ultracite xo standard
  ts-standard tslint jshint stylelint* markdownlint* remark cspell* secretlint editorconfig* sort-package-json syncpack sherif
  manypkg knip depcheck ts-prune madge depcruise dependency-cruiser publint attw tsd tstyche type-coverage license-checker*
  size-limit bundlesize bundlewatch source-map-explorer webpack-bundle-analyzer relativeci codecov coveralls sonar* snyk lighthouserc lhci
  husky lint-staged nano-staged lefthook simple-git-hooks pretty-quick commitlint @commitlint/* cz commitizen git-cz
  changeset changesets semantic-release release release-it release-please* standard-version commit-and-tag-version np bumpp
  changelogen conventional-changelog auto-changelog ncu npm-check-updates taze renovate dependabot crowdin skills*
  typedoc jsdoc api-extractor api-documenter documentation doctoc mkdocs openapi* swagger* orval graphql-codegen codegen graphql
  sta gql-gen @graphql-codegen/* graphql-inspector gql-tada apollo rover relay-compiler relay
  i18next i18next-parser i18next-scanner lingui formatjs tailwind tailwindcss @tailwindcss/* postcss* sass lessc autoprefixer
  svgo svgr browserslist* components sentry* @sentry/* plop hygen http-server serve live-server browser-sync
  svelte-check vue-tsc litefs litestream tsc-alias tscpaths tsconfig-paths resolve-tspaths dts-bundle-generator terser uglifyjs
  pino-pretty pino-colada bunyan gh-pages surge aws gsutil flyctl ngrok localtunnel cloudflared stripe mailpit maildev
  terraform tofu ansible* gcloud az pg_dump pg_restore mongosh mongodump mongorestore ffmpeg magick shellcheck hadolint uv ruff`;

/** They run or bundle the files that their arguments and their settings name, and what those import. */
const RUNNERS = `
  node tsx ts-node ts-node-* tsnd esno esr jiti vite-node babel-node swc-node sucrase* deno zx pm2 pm2-runtime ecosystem forever
  tsc tsgo tsc-watch tspc typescript swc babel @babel/* tsup tsdown unbuild build tshy zshy bunchee pkgroll microbundle tsdx
  ncc pkg browserify parcel ng angular ng-package ng-packagr nx project nest nest-cli fastify electron electron-builder
  electron-forge forge vue vue-cli-service react-scripts craco react-native metro vsce turbo lerna rush wireit gulp grunt
  jest* ts-jest vitest* mocha _mocha ava tap tape borp uvu jasmine karma protractor playwright @playwright/* cypress wdio
  detox stryker storybook start-storybook build-storybook chromatic prisma drizzle drizzle-kit knex kysely kysely-codegen
  sequelize sequelize-cli typeorm typeorm-ts-node-* mikro-orm node-pg-migrate db-migrate migrate-mongo
  nuxt nuxi nitro nitropack svelte-kit react-router react-router-serve remix remix-serve vinxi tsr @better-auth/cli better-auth
  package package-lock pnpm-workspace bunfig deno jsr app fly render railway nixpacks heroku appveyor azure-pipelines
  bitbucket-pipelines buildspec cloudbuild action manifest composer pyproject Cargo
  wrangler serverless sls sam samconfig cdk`;

/** Runners whose settings take plugins, each of which may load code. */
const PLUGGABLE = 'vite webpack webpack-* rollup rolldown rspack rsbuild esbuild next electron-vite astro svelte';

/** Plugins of those that change how a file is built, and not which files are. */
const PLUGINS = `
  @vitejs/plugin-react* @vitejs/plugin-vue* @vitejs/plugin-legacy @vitejs/plugin-basic-ssl @preact/preset-vite vite-plugin-solid
  vite-tsconfig-paths vite-svg-loader vite-plugin-svgr vite-plugin-dts vite-plugin-checker vite-plugin-pwa vite-plugin-static-copy
  vite-plugin-compression* vite-plugin-html vite-plugin-ejs vite-plugin-mkcert vite-plugin-node-polyfills vite-plugin-inspect
  @sveltejs/vite-plugin-svelte vite-plugin-vue-devtools vite-plugin-eslint* vite-plugin-wasm vite-plugin-top-level-await vite-plugin-sitemap unplugin-swc
  unplugin-icons unocss @rollup/* @rolldown/* rollup-plugin-* *-webpack-plugin mini-css-extract-plugin *-loader @nx/*
  react-router-devtools remix-development-tools vite-env-only vite-plugin-icons-spritesheet react-router-hono-server
  @tanstack/router-plugin @tanstack/router-vite-plugin @tanstack/devtools-vite @tanstack/nitro-v2-vite-plugin
  @sveltejs/* svelte-preprocess svelte-adapter-* mdsvex @inlang/paraglide* astro-icon astro-expressive-code astro-compress
  @astrojs/check @astrojs/cloudflare @astrojs/mdx @astrojs/netlify @astrojs/node @astrojs/partytown @astrojs/preact @astrojs/react
  @astrojs/sitemap @astrojs/solid-js @astrojs/svelte @astrojs/tailwind @astrojs/vercel @astrojs/vue remark-* rehype-*
  @nuxt/devtools @nuxt/eslint* @nuxt/fonts @nuxt/icon @nuxt/image @nuxt/kit @nuxt/schema @nuxt/scripts @nuxt/test-utils @nuxt/ui*
  @nuxtjs/color-mode @nuxtjs/eslint* @nuxtjs/google-fonts @nuxtjs/i18n @nuxtjs/robots @nuxtjs/sitemap @nuxtjs/supabase
  @nuxtjs/tailwindcss @nuxthub/core nuxthub @pinia/nuxt @pinia/colada-nuxt @vueuse/nuxt @unocss/nuxt nuxt-auth-utils nuxt-csurf nuxt-security shadcn-nuxt
  @melt-ui/pp svelte-preprocess-* vite-plugin-devtools-json vite-imagetools @vite-pwa/* @vitest/* @testing-library/* @mdx-js/*
  @vanilla-extract/* @stylexjs/* @linaria/* @wyw-in-js/* @pigment-css/* @lingui/*-plugin vite-plugin-vuetify @quasar/vite-plugin
  @next/* next-intl next-pwa @serwist/* @ducanh2912/next-pwa @t3-oss/* @codecov/* @swc/* dotenv* zod glob fast-glob globby`;

/** By their config or their plugin: those whose rules know which files and exports the application is run from. */
const FRAMEWORKS = `next astro svelte @sveltejs/kit @react-router/dev @remix-run/dev @tanstack/react-start @tanstack/solid-start`;

/** They run the command that follows. */
const LAUNCHERS = 'npx pnpx bunx cross-env cross-env-shell env exec time sudo nice nohup xargs dumb-init tini';

/** They take commands among options of their own. */
const WRAPPERS = `dotenv dotenv-cli dotenvx env-cmd doppler infisical op nodemon concurrently conc c8 nyc onchange chokidar
  start-server-and-test start-test sh bash zsh xvfb-run`;

const MANAGERS = 'npm pnpm yarn bun';

/** Hosts that deploy each file of these folders as a function, and load nothing else by its place. */
const FUNCTION_FOLDERS: [tool: RegExp, folders: string[]][] = [
  [/^vercel\b/, ['api']],
  [/^netlify\b/, ['netlify', 'functions']],
  [/^supabase$/, ['supabase']],
];

const KINDS = {
  manager: MANAGERS,
  launcher: LAUNCHERS,
  wrapper: WRAPPERS,
  pluggable: PLUGGABLE,
  runner: `${RUNNERS} ${PLUGINS}`,
  inert: INERT,
};

export type ToolKind = keyof typeof KINDS;

// Regular expressions of this size take longer to compile than a query does to run.
const NAMES = Object.entries(KINDS).map(([kind, text]) => {
  const names = text.trim().split(/\s+/);
  const patterns = names.filter((name) => name.includes('*')).map((name) => name.split('*'));
  return { kind: kind as ToolKind, exact: new Set(names), patterns };
});

export function kindOfTool(name: string): ToolKind | undefined {
  const matches = ([start = '', end = '']: string[]): boolean =>
    name.startsWith(start) && name.slice(start.length).endsWith(end);
  return NAMES.find(({ exact, patterns }) => exact.has(name) || patterns.some(matches))?.kind;
}

export function isFramework(name: string): boolean {
  return FRAMEWORKS.split(' ').includes(name);
}

/** Undefined if it may load a file in any folder. */
export function foldersLoadedBy(name: string): string[] | undefined {
  return FUNCTION_FOLDERS.find(([tool]) => tool.test(name))?.[1];
}
