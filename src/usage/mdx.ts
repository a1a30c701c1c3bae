// The code in an MDX page. Its prose and its samples are full of names that they do not use.

const FRONT_MATTER = /^\uFEFF?---\r?\n[^]*?\n---/;
const FENCED = /^[ \t]*(`{3,}|~{3,})[^]*?^[ \t]*\1/gm;
/** Docusaurus runs the blocks that are marked so. */
const RUN_BLOCK = /^.*\b(?:mdx-code-block|live)\b/;
const PARAGRAPH = /(?:^.*\S.*(?:\r?\n|$))+/gm;
const HOLDS_CODE = /[<{]|^(?:import|export)\b/m;

/** Everything else becomes spaces, so that offsets stay. */
export function codeOfMdx(text: string): string {
  let depth = 0;
  return text
    .replace(FRONT_MATTER, blanked)
    .replace(FENCED, (block) => (RUN_BLOCK.test(block) ? block : blanked(block)))
    .replace(PARAGRAPH, (paragraph) => {
      const isCode = depth > 0 || HOLDS_CODE.test(paragraph);
      if (isCode) depth = Math.max(0, depth + paragraph.split(/[{([]/).length - paragraph.split(/[})\]]/).length);
      return isCode ? paragraph : blanked(paragraph);
    });
}

function blanked(text: string): string {
  return text.replace(/\S/g, ' ');
}
