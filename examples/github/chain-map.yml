# Says in each pull request what it does to the application's behaviour. Copy this file to .github/workflows/, and
# fill in the first two values. The project's own dependencies are not installed, and none of its code is run.
name: chain-map

on: pull_request

env:
  # chain-map is not on the npm registry, so it is built from your copy of its repository.
  CHAIN_MAP_REPOSITORY: '' # owner/name
  CHAIN_MAP_COMMIT: '' # all 40 digits
  # The folder to analyse, from the top of this repository.
  PROJECT: .
  # A pull request can edit diff.failOn in the settings. To fix the kinds here, use --fail-on=kind,kind.
  CHECK: --check

permissions: {}

# An older run must not overwrite the comment of a newer one.
concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  diff:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
      pull-requests: write # the comment
      security-events: write # the SARIF
    steps:
      # Given no repository, the checkout below would take this one, and build the pull request's own code.
      - name: Require a source for chain-map
        run: |
          if [[ -z "$CHAIN_MAP_REPOSITORY" || ! "$CHAIN_MAP_COMMIT" =~ ^[0-9a-f]{40}$ ]]; then
            echo '::error::Set CHAIN_MAP_REPOSITORY and CHAIN_MAP_COMMIT in this workflow.'
            exit 1
          fi

      - uses: actions/checkout@v4
        with:
          repository: ${{ env.CHAIN_MAP_REPOSITORY }} # a private one also needs a token that can read it
          ref: ${{ env.CHAIN_MAP_COMMIT }}
          path: chain-map
          persist-credentials: false

      - uses: actions/checkout@v4
        with:
          path: repository
          fetch-depth: 2 # the pull request's merge commit and its parents, of which the first is the base
          persist-credentials: false

      - uses: actions/setup-node@v4
        with:
          node-version: 22

      - name: Build chain-map
        working-directory: chain-map
        run: npm ci

      - name: Compare with the target branch
        id: diff
        run: |
          # Exit code 5 is a failed check, with a whole report. It fails the job only once that has been posted.
          report() {
            node chain-map/dist/cli.js diff 'HEAD^1' --project "repository/$PROJECT" "$CHECK" --format "$1" && return
            local status=$?
            [[ $status == 5 ]] || return "$status"
            echo 'failed=true' >> "$GITHUB_OUTPUT"
          }
          report markdown > diff.md
          report sarif > diff.sarif
          cat diff.md >> "$GITHUB_STEP_SUMMARY"

      # The token of a fork's pull request cannot write. Its report is in the job's summary, and its check still counts.
      - name: Post or update the comment
        if: github.event.pull_request.head.repo.full_name == github.repository
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: |
          issues="repos/$GITHUB_REPOSITORY/issues"
          ours='.user.login == "github-actions[bot]" and (.body | startswith("<!-- chain-map diff -->"))'
          id=$(gh api --paginate "$issues/$NUMBER/comments" --jq ".[] | select($ours) | .id" | tail -n 1)
          if [[ -n "$id" ]]; then
            gh api --silent --method PATCH "$issues/comments/$id" --field body=@diff.md
          else
            gh api --silent --method POST "$issues/$NUMBER/comments" --field body=@diff.md
          fi

      - name: Upload the SARIF
        if: github.event.pull_request.head.repo.full_name == github.repository
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gzip -c diff.sarif | base64 | tr -d '\n' > diff.sarif.base64
          gh api --silent --method POST "repos/$GITHUB_REPOSITORY/code-scanning/sarifs" \
            --raw-field "commit_sha=$GITHUB_SHA" --raw-field "ref=$GITHUB_REF" --field sarif=@diff.sarif.base64 ||
            echo '::warning::The SARIF was not uploaded. A private repository needs GitHub Code Security for that.'

      - name: Fail on the check
        if: steps.diff.outputs.failed == 'true'
        run: |
          echo '::error::The behaviour diff fails its check. The summary of this job says why.'
          exit 1
