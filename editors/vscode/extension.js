// Starts `rulesim lsp` for .rules files. Everything else is declared in package.json.

const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

exports.activate = () => {
  const command = workspace.getConfiguration("rulesim").get("path", "rulesim");
  client = new LanguageClient(
    "rulesim",
    { command, args: ["lsp"] },
    { documentSelector: [{ language: "rulesim" }] },
  );
  return client.start();
};

exports.deactivate = () => client?.stop();
