// Makes a function of a Node script or an ES module. Each line of the source keeps its number.

import { parser } from "@lezer/javascript";

import { BuildError } from "../messages";

export const SOURCE = "solution.js";
/** How many lines the `Function` constructor puts before the source. The language's standard fixes them. */
export const HEADER_LINES = 2;

/** What a script has in scope, and what stands for `import` and `import.meta`. */
export interface Scope {
  require: (name: string) => unknown;
  module: { exports: object };
  filename: string;
  dirname: string;
  /** Gives a module's namespace object. */
  load: (name: string) => object;
  loadLater: (name: string) => Promise<object>;
  meta: object;
}

/** It gives a promise if it is a module. */
export type Program = (scope: Scope) => unknown;

type Node = ReturnType<typeof parser.parse>["topNode"];
type Compiled = (...args: unknown[]) => unknown;

const SCOPE = "__rulesim";
const AsyncFunction = (async () => Promise.resolve()).constructor as FunctionConstructor;
// These globals are gone by the time that a source is compiled.
const report = reportError.bind(globalThis);
const listen = addEventListener.bind(globalThis);

/** As Node does, this takes the source for a module if it is no script. */
export function compile(source: string): Program {
  const { text, imports, isModule } = rewrite(source.replace(/^#!/, "//"));
  const body = `${text}\n//# sourceURL=${SOURCE}`;
  let scriptError: unknown;
  if (!isModule) {
    try {
      const script = construct(Function, [SCOPE, "exports", "require", "module", "__filename", "__dirname"], body);
      return (scope) => {
        const { require, module, filename, dirname } = scope;
        return void script.call(module.exports, scope, module.exports, require, module, filename, dirname);
      };
    } catch (error) {
      scriptError = error;
    }
  }
  try {
    return construct(AsyncFunction, [SCOPE], `"use strict";${imports}${body}`);
  } catch (moduleError) {
    const error = isModule || /\bawait\b/.test(String(scriptError)) ? moduleError : scriptError;
    const line = lineOf(error);
    throw new BuildError(String(error), line && Math.min(line, source.trimEnd().split("\n").length));
  }
}

function construct(constructor: FunctionConstructor, parameters: string[], body: string): Compiled {
  return new constructor(...parameters, body) as Compiled;
}

/** Chromium tells where a syntax error is only in the event for an error that is not caught. */
function lineOf(error: unknown): number | undefined {
  let line = 0;
  const onError = (event: ErrorEvent): void => {
    event.preventDefault();
    line = event.lineno - HEADER_LINES;
  };
  listen("error", onError, { once: true });
  report(error);
  return line > 0 ? line : undefined;
}

/** Takes out the syntax that only a module may have. `imports` is one line that binds the imported names. */
function rewrite(source: string): { text: string; imports: string; isModule: boolean } {
  const result = { text: "", imports: "", isModule: false };
  let copied = 0;
  const textOf = ({ from, to }: Node): string => source.slice(from, to);
  const replace = (from: number, to: number, text: string): void => {
    result.text += source.slice(copied, from) + text + source.slice(from, to).replace(/[^\n]/g, "");
    copied = to;
  };
  const enter = ({ node }: { node: Node }): boolean => {
    const { name, from, to, firstChild } = node;
    if (name === "DynamicImport" && firstChild) {
      replace(from, firstChild.to, `${SCOPE}.loadLater`);
    } else if (name === "ImportMeta") {
      replace(from, to, `${SCOPE}.meta`);
      result.isModule = true;
    } else if (name === "ImportDeclaration" && node.getChild("String") && !node.getChild("⚠")) {
      result.imports += bindings(node, textOf);
      replace(from, to, ";");
      result.isModule = true;
      return false;
    } else if (name === "ExportDeclaration" && firstChild) {
      const next = firstChild.nextSibling;
      if (next?.name === "ExportGroup") replace(from, to, ";");
      else if (next?.name !== "default") replace(from, firstChild.to, ";");
      else replace(from, next.to, isNamedDeclaration(next.nextSibling) ? ";" : `;${SCOPE}.module.exports =`);
      result.isModule = true;
    }
    return true;
  };
  if (/\b(import|export)\b/.test(source)) parser.parse(source).iterate({ enter });
  result.text += source.slice(copied);
  return result;
}

function isNamedDeclaration(node: Node | null): boolean {
  return node !== null && node.name.endsWith("Declaration") && node.getChild("VariableDefinition") !== null;
}

/** The statements that do the work of an import. */
function bindings(declaration: Node, textOf: (node: Node) => string): string {
  const namespace = `${SCOPE}.load(${declaration.getChildren("String").map(textOf).join()})`;
  const wholes = declaration.getChildren("VariableDefinition").map((local) => {
    return `const ${textOf(local)} = ${namespace}${local.prevSibling?.name === "as" ? "" : ".default"};`;
  });
  const named = declaration.getChild("ImportGroup")?.getChildren("VariableDefinition") ?? [];
  const fields = named.map((local) => {
    const exported = local.prevSibling?.name === "as" ? local.prevSibling.prevSibling : null;
    return `${textOf(exported ?? local)}: ${textOf(local)}`;
  });
  return `${wholes.join("")}const {${fields.join()}} = ${namespace};`;
}
