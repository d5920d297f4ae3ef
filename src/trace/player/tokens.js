// Finds the parts of a line of rules that are coloured. The playground's editor imports this too, so it needs no page.

/** @typedef {"picture" | "comment" | "text" | "literal" | "keyword"} TokenKind In the player, each is a class. */
/** @typedef {{kind: TokenKind, from: number, to: number}} Token */

/** Keywords are contextual, so only those that open a line or are followed by an operand are coloured. */
const KEYWORDS =
  "accept|adding|after|alike|and|assume|blocked|bound|break|by|carry|cases|continue|count ways|def|distinct|else|endless|ensure|facing|fold|for|from|generate|goal|holding|if|in|input|is|join|layer|legend|let|longest way|mark|match|maximize|memo|minimize|modulo|move|not|or|parts|piece|place|plan|print|priority|push|record|regions|remove|repeat|rule|run|search|shape|solid|step|take(?= +from)|tests|tiles|times|to|together|try|turn|until|usually|var|when|while|within|world";
/** Matches within one line. The name of the group that matched is the kind of token. */
export const TOKEN = new RegExp(
  String.raw`(?<picture>^\s*\|.*)|(?<comment>#.*)|(?<text>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')` +
    String.raw`|(?<![\p{L}\p{N}_])(?:(?<literal>\d[\d_]*)|(?<!\w\.)(?<keyword>${KEYWORDS})(?=$| (?![-+*/<>=!]=? )))`,
  "gu",
);

/**
 * @param {string} line
 * @returns {Token[]} In order.
 */
export function tokens(line) {
  return [...line.matchAll(TOKEN)].map(({ 0: text, index, groups = {} }) => ({
    kind: /** @type {TokenKind} */ (Object.keys(groups).find((name) => groups[name] !== undefined)),
    from: index,
    to: index + text.length,
  }));
}
